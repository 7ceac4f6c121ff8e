// Reads and writes variables. Each comes into being when it is first used.
import { addTo } from '../../keys/collections.js';
import { narrow } from '../values/force.js';
import type { SourceModule } from '../../syntax/loader.js';
import { declarationsOf } from '../../syntax/declarations.js';
import type { Node } from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import { functionScope, type Scope, type Variable } from '../values/scope.js';
import { timeOfWrite, versionNow } from '../values/time.js';
import type { Tracer } from '../values/tracer.js';
import { type Complete, ABSENT, choose, freshBoolean, guarded, item, type Value } from '../values/values.js';
import { catchUpOnVariable } from './barriers.js';
import { whenOverwritten } from './overwrites.js';

export function openScope(tracer: Tracer, node: Node, module: SourceModule, parent?: Scope): Scope {
  const scope = {
    node,
    module,
    parent,
    born: tracer.context,
    declarations: declarationsOf(node),
    variables: new Map(),
    isOnDemand: undefined,
    receiver: undefined,
    closure: undefined,
    arguments: undefined,
    iterations: undefined,
  } satisfies Complete<Scope>;
  if (tracer.openedScopes) addTo(tracer.openedScopes, node, scope);
  return scope;
}

function declare(scope: Scope, name: string): Variable {
  const variable = {
    value: ABSENT,
    scope,
    versions: undefined,
    isOpen: undefined,
    setters: undefined,
    wasCaptured: undefined,
    exposures: undefined,
  } satisfies Complete<Variable>;
  scope.variables.set(name, variable);
  return variable;
}

export function findVariable(tracer: Tracer, start: Scope, name: string): Variable | undefined {
  for (let scope: Scope | undefined = start; scope; scope = scope.parent) {
    const existing = scope.variables.get(name);
    if (existing) return existing;
    const declaration = scope.declarations.values.get(name);
    if (!declaration) continue;
    const variable = declare(scope, name);
    const home = scope;
    variable.value = tracer.at(scope.born, () =>
      tracer.semantics.valueOfDeclaration(tracer, home, name, declaration),
    );
    return variable;
  }
  return undefined;
}

function isInNestedRoutine({ context: { frame } }: Tracer, { scope }: Variable): boolean {
  const node = frame.closure?.node;
  if (!node || !scope.parent || frame === scope.born.frame) return false;
  return outlineOf(scope.module).routineOf.get(node)?.node === node;
}

/** A function that is analysed on its own sees a variable's last value, though a call of it saw an earlier one. */
function keepingEarlier({ context }: Tracer, variable: Variable, name: string, value: Value): Value {
  if (!variable.wasCaptured || context.frame !== variable.scope.born.frame) return value;
  return choose(freshBoolean(name, { isUncertain: true }), value, variable.value);
}

export function readVariable(tracer: Tracer, scope: Scope, name: string): Value {
  const variable = findVariable(tracer, scope, name);
  if (!variable)
    return (
      (name === 'arguments' ? functionScope(scope).arguments : undefined) ??
      tracer.semantics.globalNamed(tracer, scope, name)
    );
  tracer.semantics.openVariable(tracer, variable, name);
  if (tracer.openedScopes && isInNestedRoutine(tracer, variable)) variable.wasCaptured = true;
  catchUpOnVariable(tracer, variable);
  const earlier = tracer.context.speculation ? undefined : versionNow(tracer, variable.versions);
  return narrow(tracer, earlier ?? variable.value);
}

/** Gives a variable of this very scope its first value. */
export function initialise(tracer: Tracer, scope: Scope, name: string, value: Value): void {
  if (scope.declarations.values.has(name)) (scope.variables.get(name) ?? declare(scope, name)).value = value;
  else writeVariable(tracer, scope, name, value);
}

export function writeVariable(tracer: Tracer, scope: Scope, name: string, value: Value): void {
  const variable = findVariable(tracer, scope, name);
  if (!variable) return;
  const { speculation } = tracer.context;
  const { born } = variable.scope;
  if (speculation?.target === variable) speculation.written.push(item(value, tracer.since(born)));
  tracer.semantics.openVariable(tracer, variable, name);
  catchUpOnVariable(tracer, variable);
  if (!tracer.mayWrite(born) && speculation?.target !== variable) return;
  const kept = keepingEarlier(tracer, variable, name, value);
  setVariable(tracer, variable, guarded(whenOverwritten(tracer, born).when, kept, variable.value));
}

/** Replaces a variable's value on every path. */
export function setVariable(tracer: Tracer, variable: Variable, value: Value): void {
  const until = timeOfWrite(tracer);
  if (until) (variable.versions ??= []).push({ until, held: variable.value });
  variable.value = value;
}
