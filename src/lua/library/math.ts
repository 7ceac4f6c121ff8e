// Lua's `math` library.
import { anyNumber } from '../alternatives.js';
import { knownNumber } from '../coercions.js';
import { opaqueNumber } from '../operators.js';
import { number } from '../sums.js';
import { pure, results, type Builtin, type Library } from './builtin.js';

const NUMERIC = ['abs', 'ceil', 'floor', 'max', 'min', 'pow', 'sqrt'] as const;

function numeric(name: (typeof NUMERIC)[number]): [string, Builtin] {
  const operation: (...operands: number[]) => number = Math[name].bind(Math);
  const builtin = pure((run, ...atoms) => {
    const known = atoms.flatMap((atom) => knownNumber(run, atom) ?? []);
    if (known.length === atoms.length) return number(operation(...known));
    return opaqueNumber(
      run,
      name,
      atoms.flatMap((atom) => atom ?? []),
    );
  });
  return [`math.${name}`, builtin];
}

export const MATH: Library = {
  ...Object.fromEntries(NUMERIC.map(numeric)),
  'math.random': (run) => results(anyNumber(run)),
};
