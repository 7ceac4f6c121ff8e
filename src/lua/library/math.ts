import { anyNumber } from '../alternatives.js';
import { knownNumber } from '../coercions.js';
import { opaqueNumber } from '../operators.js';
import { number } from '../sums.js';
import { pure, results, type Builtin, type Library } from './builtin.js';

function numeric(name: 'abs' | 'ceil' | 'floor' | 'max' | 'min' | 'pow' | 'sqrt'): [string, Builtin] {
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
  ...Object.fromEntries((['abs', 'ceil', 'floor', 'max', 'min', 'pow', 'sqrt'] as const).map(numeric)),
  'math.random': (run) => results(anyNumber(run)),
};
