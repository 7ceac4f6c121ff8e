import { boundaryFinder } from '../src/families/boundaries.js';
import { distinctBy } from '../src/keys/collections.js';
import { familiesOf } from '../src/families/families.js';
import { patternsAt } from '../src/families/groups.js';
import { malformationsOf } from '../src/families/malformed.js';
import { mismatchesOf } from '../src/families/mismatches.js';
import { productionOf } from '../src/families/production.js';
import { assemblyOf } from '../src/families/shape.js';
import { isAtomicStep } from '../src/families/steps.js';
import { hidingHoles } from '../src/keys/hidden-tags.js';
import { holesOf, placeId, show } from '../src/keys/pattern.js';
import type { Analysis } from '../src/sites/model.js';
import type { Finding, Rule } from './rule.js';
import { quote } from './shared/evidence.js';
import { oncePerPlace } from './shared/once.js';

function missingTags(analysis: Analysis): Finding<'missingTag'>[] {
  // These have a finding from the rule that names their fault more exactly.
  const taken = new Set([
    ...malformationsOf(analysis).keys(),
    ...mismatchesOf(analysis).map(({ spelling }) => spelling),
  ]);
  return familiesOf(analysis).spellings.flatMap((spelling) => {
    const { pattern, tagged, place } = spelling;
    const member = boundaryFinder(analysis)(pattern);
    if (!member || member.conforms || taken.has(spelling)) return [];
    const mayHaveTag =
      hidingHoles(pattern).length > 0 || holesOf(pattern).some(({ origin }) => origin === 'scan');
    if (mayHaveTag) return [];
    const data = {
      key: quote(show(pattern)),
      boundary: quote(member.boundary),
      declared: quote(member.declared),
    };
    return [{ place: tagged?.place ?? assemblyOf(pattern) ?? place, messageId: 'missingTag', data }];
  });
}

function joins(analysis: Analysis): Finding<'joins'>[] {
  const steps = productionOf(analysis).sites.filter(isAtomicStep);
  // A step that fails has its finding, which names the boundaries too.
  const failing = new Set(
    steps.filter(({ verdict }) => verdict.status === 'fails').map(({ place }) => placeId(place)),
  );
  const findings = steps.flatMap((site) => {
    const members = patternsAt(site).flatMap((key) => {
      const boundary = boundaryFinder(analysis)(key)?.boundary;
      return boundary === undefined ? [] : [{ boundary, text: `${quote(boundary)} (${quote(show(key))})` }];
    });
    const [first, second] = distinctBy(members, ({ boundary }) => boundary);
    if (!first || !second || failing.has(placeId(site.place))) return [];
    return [{ site, data: { operation: site.operation, first: first.text, second: second.text } }];
  });
  return distinctBy(findings, ({ site }) => placeId(site.place)).map(({ site, data }) => ({
    place: site.reportAt,
    messageId: 'joins',
    data,
  }));
}

export const enforceBoundaries: Rule<'missingTag' | 'joins'> = {
  name: 'enforce-boundaries',
  description:
    'Require the declared hash tag on the keys of a boundary, and keep each atomic step inside one',
  preset: 'recommended',
  severity: 'error',
  messages: {
    missingTag:
      '{{key}} belongs to the boundary {{boundary}} but lacks its hash tag, so it cannot change atomically with the other keys there. Spell it as {{declared}}.',
    joins:
      '{{operation}} joins the boundaries {{first}} and {{second}} in one atomic step, which ties them to one slot. Make it one step for each, or declare them as one boundary.',
  },
  check: (analysis) =>
    Object.keys(analysis.project.configuration.boundaries).length === 0
      ? []
      : [...oncePerPlace(missingTags(analysis)), ...joins(analysis)],
};
