/** The steps that a match may take at worst. */
const MAX_WORK = 5e7;

/** A regular expression from the code, if running it on this text cannot take long. */
export function safeRegExp(
  { pattern, flags }: { pattern: string; flags: string },
  subject: string,
): RegExp | undefined {
  const skeleton = pattern.replace(/\\./g, 'x').replace(/\[[^\]]*\]/g, 'x');
  const quantifiers = skeleton.match(/[*+]|\{\d/g)?.length ?? 0;
  const branches = skeleton.match(/[|?]/g)?.length ?? 0;
  const repeatsGroup = /\)[*+{]/.test(skeleton);
  if (repeatsGroup || (subject.length + 1) ** (quantifiers + 1) * 2 ** branches > MAX_WORK) return undefined;
  try {
    return new RegExp(pattern, flags);
  } catch (error) {
    // The parser accepts syntax that this version of Node may not.
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
