// All of the evaluator that other folders may use.
export { filePackage } from './builtins/files.js';
export { isArray } from './builtins/globals.js';
export { firstArgument, library } from './builtins/library.js';
export { isConstructorFunction, runRoutine, scopeAt } from './entry/entries.js';
export { createTracer } from './evaluator.js';
export {
  argument,
  elementOf,
  expand,
  flatten,
  inBucket,
  itemAt,
  itemsFrom,
  itemsOf,
  pair,
  repeatedIn,
  spreadOf,
} from './heap/lists.js';
export { unlessTooCostly } from './heap/given-up.js';
export { readOwn, writtenMember } from './heap/lookup.js';
export { copyInto, methodOf, readMember, recordOf } from './heap/members.js';
export { equals, factorsOf, typeOf } from './heap/operators.js';
export { entriesOf } from './heap/properties.js';
export { knownOfEach } from './interpreter/assertions.js';
export { constructValue } from './interpreter/classes.js';
export { mayDifferIn } from './interpreter/callbacks.js';
export { callValue } from './interpreter/calls.js';
export { evaluate } from './interpreter/expressions.js';
export { noteUnseenCallee } from './interpreter/opaque.js';
export { evaluateEquality } from './interpreter/operator-expressions.js';
export { patternsOf } from './types/patterns.js';
export { mayBeArray, typeOfShapes } from './types/types.js';
export { Annotation } from './values/annotation.js';
export { Cache, PairCache } from './values/cache.js';
export { callBack, type Call } from './values/call.js';
export { conditionOf, conditionOfConstraints } from './values/conditions.js';
export type { EvaluationContext, Frame } from './values/context.js';
export { needsCall } from './values/deferred.js';
export { alternatives, distribute, force, given, transform } from './values/force.js';
export type { Host } from './values/host.js';
export { loopsOf, pinToIteration } from './values/iterations.js';
export { isNullishValue } from './values/nullish.js';
export { literalOf, mapSpellings, numberOf, stringOf, type FlatPart } from './values/text.js';
export { Tracer, type CallChain } from './values/tracer.js';
export {
  ABSENT,
  assume,
  choose,
  constant,
  FALSE,
  freshBoolean,
  isCertain,
  isNullish,
  item,
  nativeFunction,
  NEVER,
  peek,
  text,
  TRUE,
  unknown,
  unseen,
  within,
  type Constraint,
  type Item,
  type Iteration,
  type List,
  type Native,
  type Part,
  type PathCondition,
  type Plain,
  type Unknown,
  type Value,
} from './values/values.js';
