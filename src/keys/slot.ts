// The slot of a key, as the server computes it.
import checksum from 'cluster-key-slot';

export const SLOT_COUNT = 16384;

/** The text between the first `{` and the next `}`, unless that is empty. */
export function hashTagOf(key: string): string | undefined {
  const open = key.indexOf('{');
  const close = open < 0 ? -1 : key.indexOf('}', open);
  return close > open + 1 ? key.slice(open + 1, close) : undefined;
}

/** The slot of a key that is given with one character for each byte. */
export function slotOfBytes(key: string): number {
  const hashed = hashTagOf(key) ?? key;
  const bytes = new Array<number>(hashed.length);
  // The package's own tag scanner is wrong after `{}`. Adding 256 hides braces from it and keeps the checksum.
  for (let index = 0; index < hashed.length; index++) bytes[index] = hashed.charCodeAt(index) + 256;
  return checksum(bytes as unknown as Buffer);
}

/** The slot that CLUSTER KEYSLOT gives. */
export const slotOf = (key: string): number => slotOfBytes(Buffer.from(key).toString('latin1'));
