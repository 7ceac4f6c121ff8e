// The handler of a `try` runs after some part of its block, and may undo what that had done.
import type * as Oxc from 'oxc-parser';
import { passesListOn, statementsBeforeFailure, waitsOrThrows } from '../../syntax/failures.js';
import type { Node } from '../../syntax/nodes.js';
import { callsIn } from '../../syntax/outline.js';
import { openScope } from '../heap/variables.js';
import { given } from '../values/force.js';
import type { Scope } from '../values/scope.js';
import type { Tracer } from '../values/tracer.js';
import { freshBoolean } from '../values/values.js';

const mayBearOnKeys = ({ captures, host }: Tracer, { module }: Scope, handler: Oxc.CatchClause): boolean =>
  passesListOn(handler) ||
  [...callsIn(module, handler)].some(
    (call) =>
      host.watches(call.name, call.receiver, module) || captures.some(({ site }) => site.node === call.node),
  );

/** Runs the block again as far as it may have got, unless it failed at once. */
export function runUpToFailure(
  tracer: Tracer,
  scope: Scope,
  node: Oxc.TryStatement,
  executeAll: (tracer: Tracer, scope: Scope, statements: readonly Node[]) => unknown,
): void {
  const done = statementsBeforeFailure(scope.module, node);
  if (done.length === 0 || !node.handler || !mayBearOnKeys(tracer, scope, node.handler)) return;
  const { returns } = tracer.context.frame;
  const { length } = returns;
  const inner = openScope(tracer, node.block, scope.module, scope);
  // Each statement that may fail is a place where the block may have stopped.
  const runOn = (rest: readonly Node[]): void => {
    const count = rest.findIndex(waitsOrThrows) + 1 || rest.length;
    tracer.under(given(freshBoolean('got far'), true), () => {
      const goesOn = executeAll(tracer, inner, rest.slice(0, count)) === 'next';
      if (goesOn && count < rest.length) runOn(rest.slice(count));
    });
  };
  runOn(done);
  // What would have been returned is lost with the failure.
  returns.length = length;
}
