import { perObject } from '../keys/collections.js';
import type { Analysis } from '../sites/model.js';

/** Calls `compute` once for each analysis, and keeps the result no longer than that lives. */
export const perAnalysis = <T extends object>(
  compute: (analysis: Analysis) => T,
): ((analysis: Analysis) => T) => perObject(compute);
