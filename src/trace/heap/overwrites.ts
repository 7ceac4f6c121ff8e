// A callback is run where it is handed over, though it may be called later or never. What it adds to a list or a
// batch counts all the same, but what it overwrites may still be there.
import type { EvaluationContext } from '../values/context.js';
import type { Tracer } from '../values/tracer.js';
import {
  choose,
  constraintOn,
  freshBoolean,
  TRUE,
  type Constraint,
  type PathCondition,
} from '../values/values.js';

const HAS_RUN = 'has run';

const saysItHasRun = ({ test }: Constraint): boolean =>
  test.kind === 'choice' && test.test.kind === 'unknown' && test.test.via === HAS_RUN;

/** Runs the callback of a call that is not seen to make it at once. */
export function perhaps<T>(tracer: Tracer, label: string, run: () => T): T {
  const name = `the callback of \`${label}\``;
  // That it can have run is certain, and a witness. That it may not have is none.
  const hasRun = choose(
    freshBoolean(name, { via: HAS_RUN }),
    TRUE,
    freshBoolean(name, { isUncertain: true }),
  );
  return tracer.under({ when: [constraintOn(hasRun, true, true)], iterations: [] }, run);
}

/** When an assignment, made now, replaces part of something that was made at `born`. */
export function whenOverwritten(tracer: Tracer, born: EvaluationContext): PathCondition {
  const since = tracer.since(born);
  const { path } = tracer.context;
  if (!path.some(saysItHasRun)) return since;
  const open = path.filter((constraint) => saysItHasRun(constraint) && !born.path.includes(constraint));
  return { ...since, when: [...open, ...since.when] };
}
