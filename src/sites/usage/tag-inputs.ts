// Finds request input that becomes a hash tag without being checked on the way.
import { findTag } from '../../keys/hash-tag.js';
import { isHole, placeId, type Pattern, type Place } from '../../keys/pattern.js';
import { nameOf, perNode, unwrap, type Node } from '../../trace/syntax/nodes.js';
import type { Analysis } from '../model.js';
import { isRequestInput, throughReaders } from './requests.js';
import { findSource, into, type Flow, type Search } from './sources.js';
import { nodesIn, outsideTests, placeOfSpot, spotAt } from './spots.js';

export interface TagInput {
  /** Where the value is put in the tag. */
  readonly place: Place;
  readonly key: Pattern;
  /** Where it is read from the request. */
  readonly source: Place;
}

const KEEPS_BRACES =
  /^(trim(Start|End)?|to(Locale)?(Lower|Upper)Case|toString|normalize|slice|substring|split)$/;
const CHECKS =
  /^(test|match|exec|includes|indexOf|search|has|is[A-Z]\w*)$|^(assert|check|ensure|verify|require)/;
/** These vouch for every property of what they are given. */
const VALIDATES = /[vV]alid|^(safeP|p)arse(Async)?$/;

/** `a.b.c` for an expression of that form. */
function dottedName(wrapped: Node): string | undefined {
  const node = unwrap(wrapped);
  if (node.type !== 'MemberExpression') return node.type === 'Identifier' ? node.name : undefined;
  return `${dottedName(node.object)}.${nameOf(node)}`;
}

const isBlankTest = (node: Node): boolean =>
  node.type === 'Literal' ? !node.value : nameOf(node) === 'undefined';

/** The values that a scope tests; a name that ends in a dot stands for all of its properties. */
const checkedIn = perNode((scope: Node): ReadonlySet<string | undefined> => {
  const names = nodesIn(scope).flatMap((node) => {
    if (node.type === 'BinaryExpression' && /^[!=]==?$/.test(node.operator)) {
      const sides = [node.left, node.right];
      return sides.some(isBlankTest) ? [] : sides.map(dottedName);
    }
    if (node.type !== 'CallExpression') return [];
    const callee = unwrap(node.callee);
    const name = nameOf(callee) ?? '';
    const given = node.arguments
      .flatMap((one) => (one.type === 'ObjectExpression' ? nodesIn(one) : [one]))
      .map(dottedName);
    if (VALIDATES.test(name) && dottedName(callee) !== 'JSON.parse')
      return given.flatMap((one) => [one, `${one}.`]);
    if (!CHECKS.test(name)) return [];
    return callee.type === 'MemberExpression' ? [...given, dottedName(callee.object)] : given;
  });
  return new Set(names);
});

const UNCHECKED_INPUT: Search<Place> = {
  through(flow: Flow): Flow[] {
    const { node } = flow.spot;
    const callee = node.type === 'CallExpression' ? unwrap(node.callee) : undefined;
    return callee?.type === 'MemberExpression' && KEEPS_BRACES.test(nameOf(callee) ?? '')
      ? [into(flow, callee.object, [])]
      : throughReaders(flow);
  },
  isChecked(subject, scope) {
    const checked = checkedIn(scope.node);
    return (
      checked.has(subject.join('.')) ||
      subject.some((_, index) => checked.has(`${subject.slice(0, index).join('.')}.`))
    );
  },
  inParameter: (parameter) => (isRequestInput(parameter) ? placeOfSpot(parameter.spot) : undefined),
};

export function uncheckedTagInputs({ project, commands }: Analysis): TagInput[] {
  const tagged = new Map<string, Omit<TagInput, 'source'>>();
  for (const { pattern } of outsideTests(project, commands).flatMap(({ keys }) => keys)) {
    for (const { place } of findTag(pattern)?.tag.filter(isHole) ?? [])
      tagged.set(placeId(place), { place, key: pattern });
  }
  return [...tagged.values()].flatMap((input) => {
    const spot = spotAt(project, input.place);
    const source = spot && findSource(project, spot, UNCHECKED_INPUT);
    return source ? [{ ...input, source }] : [];
  });
}
