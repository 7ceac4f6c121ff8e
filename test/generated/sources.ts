import { transformSync } from '@swc/core';
import type { Files } from '../support/folder.js';

/** The files as one text, for the message of a failing test. */
export const listing = (files: Files): string =>
  Object.entries(files)
    .map(
      ([name, content]) => `// ${name}\n${typeof content === 'string' ? content : JSON.stringify(content)}`,
    )
    .join('\n');

export const mapSources = (files: Files, change: (code: string) => string): Files =>
  Object.fromEntries(
    Object.entries(files).map(([name, content]) => [
      name,
      typeof content === 'string' ? change(content) : content,
    ]),
  );

export const toCommonJs = (source: string) =>
  transformSync(source, {
    swcrc: false,
    jsc: { parser: { syntax: 'typescript' }, target: 'es2022' },
    module: { type: 'commonjs' },
  }).code;
