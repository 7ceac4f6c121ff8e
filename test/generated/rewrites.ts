// Changes to a program that keep its meaning.
import ts from 'typescript';
import type { Files } from '../support/folder.js';
import { filesOf, type KeySpec, type Program } from './program.js';
import { mapSources, toCommonJs } from './sources.js';

const withKeys = (program: Program, change: (key: KeySpec) => Partial<KeySpec>): Program => ({
  ...program,
  items: program.items.map((item) => ({ ...item, key: { ...item.key, ...change(item.key) } })),
});

const compiledBy = (compile: (code: string) => string) => (program: Program) =>
  Object.fromEntries(
    Object.entries(mapSources(filesOf(program), compile)).map(([name, code]) => [
      name.replace(/\.ts$/, '.js'),
      code,
    ]),
  );

const tsc = (target: ts.ScriptTarget) =>
  compiledBy(
    (code) =>
      ts.transpileModule(code, { compilerOptions: { target, module: ts.ModuleKind.CommonJS } }).outputText,
  );

const withSources = (change: (code: string) => string) => (program: Program) =>
  mapSources(filesOf(program), change);

export const REWRITES: Record<string, (program: Program) => Files> = {
  'renaming functions and variables': withSources((code) =>
    code.replace(
      /\b(\w+)_(\d+)(a?)\b/g,
      (_, stem, count, end) => `${/^my_/.test(stem) ? 'm' : 'v'}${count}${end}`,
    ),
  ),
  'renaming ids': withSources((code) => code.replaceAll('userId', 'member').replaceAll('itemId', 'sku')),
  'extracting a function': (program) =>
    filesOf(withKeys(program, ({ builders }) => ({ builders: ['function', ...builders] }))),
  'moving functions to another file or back': (program) =>
    filesOf({ ...program, modules: program.modules === 'oneFile' ? 'namedImports' : 'oneFile' }),
  'templates to +': (program) =>
    filesOf(withKeys(program, ({ join }) => ({ join: join === 'template' ? 'plus' : join }))),
  'compiling to CommonJS': tsc(ts.ScriptTarget.ES2022),
  'compiling to CommonJS for ES2016': tsc(ts.ScriptTarget.ES2016),
  'compiling with SWC': compiledBy(toCommonJs),
  'saving with CRLF and a byte-order mark': withSources((code) => `\uFEFF${code.replaceAll('\n', '\r\n')}`),
};
