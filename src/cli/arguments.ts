import { parseArgs, type ParseArgsConfig } from 'node:util';

/** A mistake in how the command was called. It ends the run with one line and no stack trace. */
export class UsageError extends Error {}

type Flags = NonNullable<ParseArgsConfig['options']>;
type Parsed<T extends Flags> = ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>>;

export function parseArguments<const T extends Flags>(args: readonly string[], options: T): Parsed<T> {
  try {
    return parseArgs({ args: [...args], options, allowPositionals: true });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith('ERR_PARSE_ARGS')) throw error;
    throw new UsageError(`${message.replace(/\.\s.*/s, '')}. See --help.`);
  }
}

/** Looks up the value of a flag that takes one of a few words. */
export function choose<T>(flag: string, word: string, choices: Readonly<Record<string, T>>): T {
  if (Object.hasOwn(choices, word)) return choices[word] as T;
  throw new UsageError(`${flag} must be one of ${Object.keys(choices).join(', ')}, not '${word}'.`);
}
