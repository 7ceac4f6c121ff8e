// Optional chains, `??`, spread calls and private members, as compilers spell them for older engines.
import { childrenOf, keyName, nameOf, type Node } from '../nodes.js';
import { argumentsTo, become, build, isNamed, type Raiser } from './trees.js';

const TEMPORARY = /^_/;

/** `x` for `(_a = x)`. */
const withoutTemporary = (node: Node): Node =>
  node.type === 'AssignmentExpression' && node.left.type === 'Identifier' && TEMPORARY.test(node.left.name)
    ? node.right
    : node;

/** The name that an operand has from here on: `_a` for `(_a = x)`. */
const nameAfter = (node: Node): string | undefined =>
  keyName(node.type === 'AssignmentExpression' ? node.left : node);

const isVoid = (node: Node): boolean => node.type === 'UnaryExpression' && node.operator === 'void';

/** The `x` of `x == null` and `x === null || x === void 0`, or with `!`, of their opposites. */
function testedForNullish(test: Node, sign: '=' | '!'): Node | undefined {
  const isStrict =
    test.type === 'LogicalExpression' && test.right.type === 'BinaryExpression' && isVoid(test.right.right);
  const first = isStrict ? test.left : test;
  if (first.type !== 'BinaryExpression' || first.operator !== sign + (isStrict ? '==' : '='))
    return undefined;
  return first.right.type === 'Literal' && first.right.value === null ? first.left : undefined;
}

/** A chain of members and calls, down to what it starts from. */
function linksOf(node: Node): Node[] {
  const [inner] = node.type === 'MemberExpression' || node.type === 'CallExpression' ? childrenOf(node) : [];
  return inner ? [node, ...linksOf(inner)] : [node];
}

/** `(_a = x).method.call(_a, …)` and `.apply(_a, list)`, for `x.method?.(…)` and `x.method(...list)`. */
export const raiseDetachedCall: Raiser = (node) => {
  const [self, ...args] = argumentsTo(/^(call|apply)$/, node) ?? [];
  const [, outer, method, object] = self ? linksOf(node) : [];
  if (method?.type !== 'MemberExpression' || object?.type !== 'AssignmentExpression' || !outer)
    return undefined;
  if (!isNamed(self, nameAfter(object))) return undefined;
  const spread = (argument: Node): Node => build('SpreadElement', argument, { argument });
  return build('CallExpression', node, {
    callee: { ...method, object: withoutTemporary(object) },
    arguments: nameOf(outer) === 'apply' ? args.map(spread) : args,
  });
};

/** `(_a = x) == null ? void 0 : _a.member`. */
export const raiseOptionalChain: Raiser = (node) => {
  if (node.type !== 'ConditionalExpression' || !isVoid(node.consequent)) return undefined;
  const subject = testedForNullish(node.test, '=');
  const links = subject ? linksOf(node.alternate) : [];
  const [first, root] = links.slice(-2);
  if (!subject || !first || !root || !isNamed(root, nameAfter(subject))) return undefined;
  become(root, withoutTemporary(subject));
  Object.assign(first, { optional: true });
  for (const link of links.slice(0, -1)) link.start = node.start;
  for (const link of links.slice(0, -1).reverse()) {
    const call = raiseDetachedCall(link);
    if (call) become(link, call);
  }
  return node.alternate;
};

/** `(_a = x) != null ? _a : fallback`. */
export const raiseFallback: Raiser = (node) => {
  if (node.type !== 'ConditionalExpression') return undefined;
  const subject = testedForNullish(node.test, '!');
  return subject && isNamed(node.consequent, nameAfter(subject))
    ? build('LogicalExpression', node, {
        operator: '??',
        left: withoutTemporary(subject),
        right: node.alternate,
      })
    : undefined;
};

const READS_PRIVATE = /^_+(class_?)?private_?(field_?|method_?)?(get|method)$/i;
const WRITES_PRIVATE = /^_+(class_?)?private_?(field_?)?(set|add|init)$/i;

/** A private field is kept in a WeakMap, whose variable names it well enough. */
const privateMember = (node: Node, object: Node, store: Node): Node =>
  build('MemberExpression', node, {
    object,
    property: build('PrivateIdentifier', store, { name: nameOf(store) }),
  });

const assignment = (node: Node, left: Node, right: Node): Node =>
  build('AssignmentExpression', node, { operator: '=', left, right });

export const raisePrivateRead: Raiser = (node) => {
  const [object, store, ...rest] = argumentsTo(READS_PRIVATE, node) ?? [];
  // A private method is a function of the module, which comes last.
  return (
    rest.find(({ type }) => type === 'Identifier') ?? (object && store && privateMember(node, object, store))
  );
};

export const raisePrivateWrite: Raiser = (node) => {
  const [object, store, value] = argumentsTo(WRITES_PRIVATE, node) ?? [];
  if (!object || !store || !value || (value.type === 'ObjectExpression' && nameOf(node)?.endsWith('init')))
    return undefined;
  return assignment(node, privateMember({ ...node, end: store.end }, object, store), value);
};

/** TypeScript's `_Store_field.set(this, value)`. */
export const raisePrivateInitialiser: Raiser = (node) => {
  const [object, value] = argumentsTo(/^set$/, node) ?? [];
  const store = object?.type === 'ThisExpression' ? linksOf(node)[2] : undefined;
  return object && value && store?.type === 'Identifier' && /^_[A-Z]\w*_\w+$/.test(store.name)
    ? assignment(node, privateMember({ ...node, end: object.end }, object, store), value)
    : undefined;
};

/** Helpers that only name a function, or make a list of what can be iterated. */
const GIVES_ITS_ARGUMENT =
  /^(__(name|values|asyncValues|forAwait|read)|_createForOfIteratorHelper(Loose)?|_(async_?[iI]terator|ts_values))(\$?\d+)?$/;

export const raiseWrapped: Raiser = (node) => {
  if (node.type !== 'CallExpression') return undefined;
  const { callee } = node;
  const isIterator =
    callee.type === 'MemberExpression' && callee.computed && nameOf(callee.property) === 'iterator';
  return isIterator ? callee.object : argumentsTo(GIVES_ITS_ARGUMENT, node)?.[0];
};
