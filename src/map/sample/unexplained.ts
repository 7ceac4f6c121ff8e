// Describes the keys that no family explains, without giving any of them away.
import { hashTagOf } from '../../keys/slot.js';
import type { Project } from '../../project/project.js';
import type { Sample } from '../model.js';

const MAX_SEGMENTS = 6;
const SHOWN = 20;
const PREFIX = /^[A-Za-z][\w.-]{0,39}(?=:)/;
const PREFIX_IN_SOURCE = /['"`]([A-Za-z][\w.-]{0,39}):/g;

/** The words that start a string of the source and end at a colon. Any other first word may be somebody's name. */
export function prefixesIn(projects: readonly Project[]): Set<string> {
  const prefixes = new Set<string>();
  const collector = {
    test(text: string): boolean {
      // Copied, because a slice would keep its whole file alive.
      for (const [, word = ''] of text.matchAll(PREFIX_IN_SOURCE)) prefixes.add(structuredClone(word));
      return false;
    },
  };
  for (const project of projects) project.filesMatching(collector);
  return prefixes;
}

/** A key with `*` for each part: `*:{*}:*`. */
function outline(key: string): string {
  const tag = hashTagOf(key);
  const segments = (tag === undefined ? key : key.replace(`{${tag}}`, '\0')).split(':', MAX_SEGMENTS);
  const tagged = tag === undefined ? -1 : segments.findIndex((segment) => segment.includes('\0'));
  return segments.map((_, index) => (index === tagged ? '{*}' : '*')).join(':');
}

export class Unexplained {
  readonly #prefixes: ReadonlySet<string>;
  /** Its size is bounded by the source, not by the sample. */
  readonly #shapes = new Map<string, { keys: number; readonly firstLine: number }>();

  constructor(prefixes: ReadonlySet<string>) {
    this.#prefixes = prefixes;
  }

  add(key: string, line: number): void {
    const word = PREFIX.exec(key)?.[0];
    const shape = word && this.#prefixes.has(word) ? word + outline(key).slice(1) : outline(key);
    const counts = this.#shapes.get(shape);
    if (counts) counts.keys++;
    else this.#shapes.set(structuredClone(shape), { keys: 1, firstLine: line });
  }

  describe(): Sample['unexplained'] {
    const shapes = Array.from(this.#shapes, ([shape, counts]) => ({ shape, ...counts }));
    return {
      keys: shapes.reduce((total, { keys }) => total + keys, 0),
      shapes: shapes.sort((a, b) => b.keys - a.keys).slice(0, SHOWN),
    };
  }
}
