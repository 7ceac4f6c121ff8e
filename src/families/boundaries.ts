// The `boundaries` setting: which boundary a key belongs to, and whether it has that boundary's tag.
import { fill, type Pattern } from '../keys/pattern.js';
import { fitsParts } from '../keys/wildcards.js';
import { memoise } from '../project/memo.js';
import { perAnalysis } from './per-analysis.js';
import { withoutBraces } from './shape.js';

interface Membership {
  readonly boundary: string;
  /** The pattern of the setting that the key falls under. */
  readonly declared: string;
  /** Whether the key has its braces where that pattern has them. */
  readonly conforms: boolean;
}

/** Whether text fits a pattern in which `*` stands for any text. */
const fits = (pattern: string, text: string): boolean => fitsParts(pattern.split('*'), text);

/** Stands for a hole of a key. */
const ID = '\0';

/** The start of a tag, up to its first wildcard. */
const WILDCARD_IN_TAG = /\{([^*{}]*)\*/;

/** A key belongs to a boundary only with an id where the tag goes: `order:pending:*` is no order's key. */
function fitsWithoutBraces(declared: string, key: string): boolean {
  const pattern = withoutBraces(declared.replace(WILDCARD_IN_TAG, `$1${ID}*`));
  const text = withoutBraces(key);
  return fits(pattern, text) || fits(pattern, text.replace(/\b\d+\b/, ID));
}

const literalLength = (pattern: string): number => pattern.replace(/[*{}]/g, '').length;

/** Finds a key's boundary: one whose pattern it fits with its braces, else without. The longest pattern wins. */
export const boundaryFinder = perAnalysis(({ project }): ((key: Pattern) => Membership | undefined) => {
  const entries = Object.entries(project.configuration.boundaries)
    .flatMap(([boundary, patterns]) => patterns.map((declared) => ({ boundary, declared })))
    .sort((a, b) => literalLength(b.declared) - literalLength(a.declared));
  const find = memoise((text: string): Membership | undefined => {
    const exact = entries.find(({ declared }) => fits(declared, text));
    const entry = exact ?? entries.find(({ declared }) => fitsWithoutBraces(declared, text));
    return entry && { ...entry, conforms: exact !== undefined };
  });
  return (key) => (entries.length > 0 ? find(fill(key, () => ID)) : undefined);
});
