import type { Analysis } from '../sites/model.js';

/** Calls `compute` once for each analysis, and keeps the result no longer than that lives. */
export function perAnalysis<T extends object>(compute: (analysis: Analysis) => T): (analysis: Analysis) => T {
  const known = new WeakMap<Analysis, T>();
  return (analysis) => {
    const result = known.get(analysis) ?? compute(analysis);
    known.set(analysis, result);
    return result;
  };
}
