import type { Writable } from 'node:stream';
import { styleText } from 'node:util';
import { printable } from '../../rules/run.js';

export const CLEAN = 0;
export const FOUND_ERRORS = 1;
export const COULD_NOT_RUN = 2;

/** All that a subcommand knows of the process. */
export interface Terminal {
  readonly cwd: string;
  readonly stdout: Writable & { readonly isTTY?: boolean };
  readonly stderr: Writable & { readonly isTTY?: boolean };
}

type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'green';

/** Colours text for standard output, unless that is no terminal or `NO_COLOR` is set. */
export const paint = ({ stdout }: Terminal, style: Style, text: string): string =>
  styleText(style, text, { stream: stdout });

export function warn({ stderr }: Terminal, message: string): void {
  stderr.write(`redis-cluster-lint: ${printable(message)}\n`);
}

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;
