import { hasWords } from '../../families/shape.js';
import { toBytes } from './keys.js';

/** A spelling of a family: its literal texts, with a hole between each two. */
export interface Template {
  readonly family: number;
  readonly texts: readonly string[];
}

interface Candidate extends Template {
  /** The more literal text a template has, the better it explains a key. */
  readonly weight: number;
}

/** A node of a trie over the text before the first hole. */
interface Branch {
  readonly next: Map<number, Branch>;
  readonly candidates: Candidate[];
}

const newBranch = (): Branch => ({ next: new Map(), candidates: [] });

/** Whether a key that starts with the first text has the others too. Taking each at its first place never backtracks. */
function fits(texts: readonly string[], key: string): boolean {
  let at = texts[0]?.length ?? 0;
  if (texts.length === 1) return at === key.length;
  for (let index = 1; index < texts.length - 1; index++) {
    const text = texts[index] ?? '';
    const found = key.indexOf(text, at);
    if (found < 0) return false;
    at = found + text.length;
  }
  const last = texts.at(-1) ?? '';
  return key.length - last.length >= at && key.endsWith(last);
}

/** Gives a function from a key, as bytes, to the family that explains it best. */
export function createMatcher(templates: readonly Template[]): (key: string) => number | undefined {
  const root = newBranch();
  // A template without a word of its own, such as `*:*`, would explain any key.
  for (const { family, texts: written } of templates.filter(({ texts }) => hasWords(texts.join('')))) {
    const texts = written.map(toBytes);
    let branch = root;
    for (const byte of Buffer.from(written[0] ?? '')) {
      const next = branch.next.get(byte) ?? newBranch();
      branch.next.set(byte, next);
      branch = next;
    }
    branch.candidates.push({ family, texts, weight: texts.join('').length + (texts.length === 1 ? 1 : 0) });
  }
  return (key) => {
    let best: Candidate | undefined;
    let branch: Branch | undefined = root;
    for (let depth = 0; branch; branch = branch.next.get(key.charCodeAt(depth++))) {
      for (const candidate of branch.candidates) {
        if (candidate.weight > (best?.weight ?? 0) && fits(candidate.texts, key)) best = candidate;
      }
    }
    return best?.family;
  };
}
