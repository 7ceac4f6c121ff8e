// Finds request input that becomes a hash tag without being checked on the way.
import { findTag } from '../../keys/hash-tag.js';
import { isHole, type Pattern, type Place } from '../../keys/pattern.js';
import type { Project } from '../../project/project.js';
import { nameOf } from '../../trace/syntax/nodes.js';
import type { Analysis } from '../model.js';
import { isChecked, looksForBraces } from './checks.js';
import { isRequestInput, throughReaders } from './requests.js';
import { ELEMENT, findSource, into, type Flow, type Search } from './sources.js';
import { oneForEachPlace, outsideTests, placeOfSpot, receiverOf, spotAt } from './spots.js';

export interface TagInput {
  /** Where the value is put in the tag. */
  readonly place: Place;
  readonly key: Pattern;
  /** Where it is read from the request. */
  readonly source: Place;
}

const KEEPS_BRACES =
  /^(trim(Start|End)?|to(Locale)?(Lower|Upper)Case|toString|normalize|slice|substring|split|pad(Start|End))$/;

/** The parts of an expression whose braces end up in its value. */
function throughText(flow: Flow): Flow[] | undefined {
  const { node } = flow.spot;
  if (node.type === 'TemplateLiteral') return node.expressions.map((part) => into(flow, part, []));
  if (node.type === 'BinaryExpression' && node.operator === '+')
    return [into(flow, node.left, []), into(flow, node.right, [])];
  if (node.type === 'ArrayExpression' && flow.path[0] === ELEMENT)
    return node.elements.flatMap((one) =>
      one ? into(flow, one, flow.path.slice(one.type === 'SpreadElement' ? 0 : 1)) : [],
    );
  const [receiver, method] = [receiverOf(node), nameOf(node) ?? ''];
  if (!receiver) return undefined;
  if (method === 'join') return [into(flow, receiver, [ELEMENT])];
  const keepsBraces =
    KEEPS_BRACES.test(method) || (/^replace(All)?$/.test(method) && !looksForBraces(flow.spot));
  return keepsBraces ? [into(flow, receiver, [])] : undefined;
}

const uncheckedInput = (project: Project): Search<Place> => ({
  inExpression(flow) {
    const next = throughText(flow) ?? throughReaders(flow);
    return next && { next };
  },
  inVariable: (path, scope, use) => (isChecked(project, { path, scope, use: use.node }) ? {} : undefined),
  inParameter: (parameter) =>
    isRequestInput(parameter) ? { result: placeOfSpot(parameter.spot) } : undefined,
});

export function uncheckedTagInputs({ project, commands }: Analysis): TagInput[] {
  const tagged = outsideTests(project, commands)
    .flatMap(({ keys }) => keys)
    .flatMap(
      ({ pattern }) =>
        findTag(pattern)
          ?.tag.filter(isHole)
          .map(({ place }) => ({ place, key: pattern })) ?? [],
    );
  return oneForEachPlace(tagged).flatMap((input) => {
    const spot = spotAt(project, input.place);
    const source = spot && findSource(project, spot, uncheckedInput(project));
    return source ? [{ ...input, source }] : [];
  });
}
