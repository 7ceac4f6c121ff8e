// Asks the evaluator about one expression that no key hangs on, and that the analysis therefore left alone.
import { LIMITS } from '../limits.js';
import type { Project } from '../project/project.js';
import { RedisHost, setupForOneTest } from '../sites/runs/host.js';
import { routineAround } from '../syntax/node-paths.js';
import { isFunction, unwrap } from '../syntax/nodes.js';
import {
  alternatives,
  evaluate,
  isNullish,
  literalOf,
  scopeAt,
  type Plain,
  type Tracer,
} from '../trace/index.js';
import { deriveAt, inside, pathIn, type ModulePath } from './node-paths.js';

/** What an expression is, with the parameters around it unknown, if it can be one thing only. */
function onlyValueOf<T>(
  project: Project,
  nodePath: ModulePath,
  read: (tracer: Tracer, value: Plain) => T,
): T | undefined {
  const routine = routineAround(nodePath);
  if (!routine) return undefined;
  const { tracer } = new RedisHost(setupForOneTest(project)).recorder;
  tracer.observe(routine, LIMITS.steps);
  const work = (): T | undefined => {
    const value = evaluate(tracer, scopeAt(tracer, routine, nodePath), nodePath.node);
    const [only, other] = alternatives(tracer, value).filter((plain) => !isNullish(plain));
    return only && !other ? read(tracer, only) : undefined;
  };
  return tracer.attempt(LIMITS.stepsOfTest, work, () => undefined);
}

export function literalAt(project: Project, nodePath: ModulePath): ReturnType<typeof literalOf> {
  return onlyValueOf(project, nodePath, literalOf);
}

export function numberAt(project: Project, nodePath: ModulePath): number | undefined {
  const literal = literalAt(project, nodePath);
  return typeof literal === 'number' ? literal : undefined;
}

/** The function of the project that an expression stands for. */
export function functionAt(project: Project, nodePath: ModulePath): ModulePath | undefined {
  const node = unwrap(nodePath.node);
  if (isFunction(node)) return inside(nodePath, node);
  if (node.type !== 'Identifier' && node.type !== 'MemberExpression') return undefined;
  return deriveAt(project, 'function at', nodePath, () =>
    onlyValueOf(project, nodePath, (_, value) =>
      value.kind === 'closure' && isFunction(value.node) ? pathIn(value.scope.module, value.node) : undefined,
    ),
  );
}

export const calleeOf = (project: Project, call: ModulePath): ModulePath | undefined =>
  call.node.type === 'CallExpression' ? functionAt(project, inside(call, call.node.callee)) : undefined;
