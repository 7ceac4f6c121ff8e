import { assemblyOf } from '../src/families/assembly.js';
import { familiesOf } from '../src/families/families.js';
import type { Family, Use } from '../src/families/model.js';
import { concatenationAt, functionAt } from '../src/families/source.js';
import { distinctBy } from '../src/keys/collections.js';
import { contains, holesOf, placeId, show, type Place } from '../src/keys/pattern.js';
import { treeMatcher } from '../src/project/paths.js';
import type { Project } from '../src/project/project.js';
import type { Finding, Rule } from './rule.js';
import { quote, whereIs } from './shared/evidence.js';
import { oncePerPlace } from './shared/once.js';

type MessageId = 'repeated' | 'outside';

/** Lua and a SCAN pattern cannot call a builder. */
const couldUseBuilder = ({ command, key }: Use): boolean =>
  command.luaLine === undefined && !holesOf(key.pattern).some(({ origin }) => origin === 'scan');

/** The places that put a family's keys together, builders first. The branches of a builder count as one. */
function assembliesOf(project: Project, { spellings }: Family): { place: Place; key: string }[] {
  const uses = spellings.flatMap((spelling) => spelling.uses.filter(couldUseBuilder));
  const assemblies = uses.flatMap(({ command, key: { pattern } }) => {
    const place = assemblyOf(project, pattern);
    if (!place) return [];
    const around = functionAt(project, place);
    const isInline = contains(around, command.place);
    return [{ id: placeId(isInline ? place : around), isInline, place, key: quote(show(pattern)) }];
  });
  return distinctBy(assemblies, ({ id }) => id).sort((a, b) => Number(a.isInline) - Number(b.isInline));
}

export const preferKeyBuilder: Rule<MessageId> = {
  name: 'prefer-key-builder',
  description: 'Require that each family of keys is put together in one place',
  preset: 'strict',
  severity: 'error',
  messages: {
    repeated:
      '{{key}} is also put together at {{where}}. A change of its hash tag that misses one place parts readers from writers, so build it in one function.',
    outside: '{{key}} is put together outside the `keyBuilders` files. Build it in {{globs}} and call that.',
  },
  check(analysis) {
    const { project } = analysis;
    const { keyBuilders } = project.configuration;
    const isBuilderFile = treeMatcher(keyBuilders);
    const globs = keyBuilders.map(quote).join(' or ');
    const findings = familiesOf(analysis).all.flatMap((family) => {
      const assemblies = assembliesOf(project, family);
      const isAllowed = ({ file }: Place): boolean =>
        keyBuilders.length === 0 || isBuilderFile(project.relativePath(file));
      const home = assemblies.find(({ place }) => isAllowed(place))?.place;
      return assemblies.flatMap(({ place, key }): Finding<MessageId>[] => {
        if (!home || !isAllowed(place)) return [{ place, messageId: 'outside', data: { key, globs } }];
        // A fixed key is written, not put together.
        return place === home || !concatenationAt(project, place)
          ? []
          : [{ place, messageId: 'repeated', data: { key, where: whereIs(project, home) } }];
      });
    });
    return oncePerPlace(findings);
  },
};
