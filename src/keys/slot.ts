import checksum from 'cluster-key-slot';

export const SLOT_COUNT = 16384;

/** The text between the first `{` and the next `}`, unless that is empty. */
export function hashTagOf(key: string): string | undefined {
  const open = key.indexOf('{');
  const close = open < 0 ? -1 : key.indexOf('}', open);
  return close > open + 1 ? key.slice(open + 1, close) : undefined;
}

/** The slot that CLUSTER KEYSLOT gives. */
export function slotOf(key: string): number {
  const bytes = Buffer.from(hashTagOf(key) ?? key);
  // The package's own tag scanner is wrong after `{}`. Adding 256 hides braces from it and keeps the checksum.
  return checksum(Array.from(bytes, (byte) => byte + 256) as unknown as Buffer);
}
