// Describes the keys that no family explains, without giving any of them away.
import { hashTagOf } from '../../keys/slot.js';
import type { Sample } from '../model.js';

const MAX_PREFIXES = 1000;
const MAX_SEGMENTS = 6;
const SHOWN = 20;
const PREFIX = /^[A-Za-z][\w.-]{0,39}(?=:)/;

/** A key with `*` for each part: `*:{*}:*`. */
function outline(key: string): string {
  const tag = hashTagOf(key);
  const segments = (tag === undefined ? key : key.replace(`{${tag}}`, '\0')).split(':', MAX_SEGMENTS);
  const tagged = tag === undefined ? -1 : segments.findIndex((segment) => segment.includes('\0'));
  return segments.map((_, index) => (index === tagged ? '{*}' : '*')).join(':');
}

export class Unexplained {
  /** By the first word of the keys, a space, and their outline. */
  readonly #kinds = new Map<string, { keys: number; readonly firstLine: number }>();
  #keys = 0;

  add(key: string, line: number): void {
    this.#keys++;
    const shape = outline(key);
    let id = `${PREFIX.exec(key)?.[0] ?? ''} ${shape}`;
    if (this.#kinds.size >= MAX_PREFIXES && !this.#kinds.has(id)) id = ` ${shape}`;
    const kind = this.#kinds.get(id);
    if (kind) kind.keys++;
    // Copied, because a slice would keep its whole chunk of the sample alive.
    else this.#kinds.set(structuredClone(id), { keys: 1, firstLine: line });
  }

  /** A first word may be somebody's name, so it is shown only if the source spells it as a prefix. */
  describe(isInSource: (prefix: string) => boolean): Sample['unexplained'] {
    const largest = [...this.#kinds].sort(([, a], [, b]) => b.keys - a.keys).slice(0, SHOWN);
    const shapes = largest.map(([id, counts]) => {
      const [word = '', shape = ''] = id.split(' ');
      return { shape: word && isInSource(`${word}:`) ? word + shape.slice(1) : shape, ...counts };
    });
    return { keys: this.#keys, shapes };
  }
}
