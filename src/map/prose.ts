// Sentences hold code as Markdown does: between backticks, and more of them than the code has in a row.

export function asCode(text: string): string {
  const longest = Math.max(0, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length));
  const fence = '`'.repeat(longest + 1);
  return longest === 0 ? fence + text + fence : `${fence} ${text} ${fence}`;
}

const CODE = /(?<!`)(?:`([^`]+)`|(``+) (.+?) \2)(?!`)/gs;

/** Cuts a sentence into its words and its code. */
export function partsOf(sentence: string): (string | { readonly code: string })[] {
  const parts = [];
  let position = 0;
  for (const { 0: span, 1: plain, 3: fenced, index } of sentence.matchAll(CODE)) {
    parts.push(sentence.slice(position, index), { code: plain ?? fenced ?? '' });
    position = index + span.length;
  }
  return [...parts, sentence.slice(position)];
}
