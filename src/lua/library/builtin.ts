import { combinations, compute } from '../alternatives.js';
import { merge, type Outcome } from '../calls.js';
import { MAX_ALTERNATIVES } from '../limits.js';
import type { Run } from '../run.js';
import { force, item, only, type Atom, type Item } from '../values.js';

export type Builtin = (run: Run, args: readonly Item[]) => readonly Item[];

export type Library = Readonly<Record<string, Builtin>>;

export const results = (...atoms: Atom[]): Item[] => atoms.map((atom) => item(only(atom)));

/** A function with one result, which hangs on nothing but its arguments. */
export const pure =
  (operation: (run: Run, ...atoms: (Atom | undefined)[]) => Atom): Builtin =>
  (run, args) => [
    item(
      compute(
        run,
        args.map(({ value }) => value),
        (...atoms) => operation(run, ...atoms),
      ),
    ),
  ];

/** A function that runs once for each way in which its arguments can turn out. */
export const perCase =
  (operation: (run: Run, ...atoms: (Atom | undefined)[]) => readonly Item[]): Builtin =>
  (run, args) => {
    const cases = combinations(
      run,
      args.map(({ value }) => value),
    );
    if (!cases) return [item(only(run.unseen(`combines more than ${MAX_ALTERNATIVES} values`)), true)];
    const outcomes: Outcome[] = [];
    for (const { atoms, when } of cases) {
      run.under(when, () => outcomes.push({ when, results: operation(run, ...atoms.map(force)) }));
    }
    return merge(run, outcomes);
  };
