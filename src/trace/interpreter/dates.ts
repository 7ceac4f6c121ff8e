// Dates, as far as it takes to tell the key of one day from that of another.
import type { SourceModule } from '../../syntax/loader.js';
import { pathIn } from '../../syntax/node-paths.js';
import { nameOf, type Node } from '../../syntax/nodes.js';
import { callsIn } from '../../syntax/outline.js';
import { signatureOfMethod } from '../../syntax/signatures.js';
import { readVariable, writeVariable } from '../heap/variables.js';
import type { Call, WrittenCall } from '../values/call.js';
import type { Tracer } from '../values/tracer.js';
import { peek, unknown, type Unknown } from '../values/values.js';

/** A setter of `Date`, or Moment's `date.add(1, 'day')` where its result is dropped. */
function movesDate(module: SourceModule, call: Node): boolean {
  if (call.type !== 'CallExpression') return false;
  const [method, unit] = [nameOf(call.callee), call.arguments[1]];
  if (signatureOfMethod(method)?.receiver === 'moves') return true;
  return (
    (method === 'add' || method === 'subtract') &&
    unit?.type === 'Literal' &&
    /^(year|quarter|month|week|day|hour|minute|second)s?$|^[yQMwdhms]$/.test(String(unit.value)) &&
    pathIn(module, call).parent?.node.type === 'ExpressionStatement'
  );
}

const MOVES_TIME = /^(add|sub(tract)?|plus|minus)(Days|Hours|Minutes|Weeks|Months)?$/;

/** The variables that hold a date which some code moves in place. */
export const datesSetIn = (module: SourceModule, node: Node): string[] =>
  [...callsIn(module, node)].flatMap(({ node: call, receiver }) =>
    receiver && movesDate(module, call) ? receiver : [],
  );

/** After `date.setDate(…)` the variable holds another date. */
export function noteTimeSet(tracer: Tracer, { scope, node, args }: WrittenCall): void {
  const { callee } = node;
  if (callee.type !== 'MemberExpression' || callee.object.type !== 'Identifier') return;
  if (!movesDate(scope.module, node)) return;
  const { name } = callee.object;
  const from = [readVariable(tracer, scope, name), ...args.map(({ value }) => value)];
  writeVariable(tracer, scope, name, unknown('clock', name, { via: 'set', from }));
}

/**
 * By how many of some unit `date.add(1, 'day')` or `subDays(date, 1)` has moved a date, if that is a constant.
 * What is made of a moved date, such as its text, is moved as far.
 */
export function shiftOf(name: string, { args }: Call, receiver?: Unknown): number | undefined {
  if (!MOVES_TIME.test(name)) return receiver?.offset;
  const amount = args
    .map(({ value }) => peek(value))
    .find((value) => value.kind === 'constant' && typeof value.value === 'number');
  if (amount?.kind !== 'constant') return undefined;
  return (receiver?.offset ?? 0) + Number(amount.value) * (/^(add|plus)/.test(name) ? 1 : -1);
}
