/**
 * Whether text is made of these literal parts, with anything between each two. Each part is taken at its first
 * place, so it never backtracks.
 */
export function fitsParts(parts: readonly string[], text: string): boolean {
  const [head, tail] = [parts[0] ?? '', parts.at(-1) ?? ''];
  if (parts.length === 1) return text === head;
  if (!text.startsWith(head) || !text.endsWith(tail)) return false;
  let position = head.length;
  for (let index = 1; index < parts.length - 1; index++) {
    const part = parts[index] ?? '';
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return position <= text.length - tail.length;
}
