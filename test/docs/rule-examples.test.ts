// Runs every example in docs/rules/*.md against the page's rule. The convention:
//
// - Examples are the fenced blocks under `## Incorrect` and `## Correct`. Each incorrect one must get a finding
//   from the rule. Each correct one must get none from the rule, nor from any rule of `recommended`.
// - A `js` or `ts` block is one project. A first line such as `// src/keys.ts` names the file, and each further
//   line of that form starts another file. Without one the file is `main.ts` or `main.js`.
// - A `json` block belongs to the next example. It is `redis-cluster.config.json`, or the file that a first
//   line such as `// package.json` names (write `jsonc` then). A `lua` block starts with `-- scripts/name.lua`.
// - Options are given as in ESLint, in JSON: `/* eslint redis-cluster/NAME: ["error", { "limit": 5 }] */`.
// - `redis` is an ioredis Cluster wherever the example does not declare it. Put ids in function parameters.
// - A `text` block after an incorrect example quotes its message, wrapped as you like. It must be the real one.
// - Blocks under other headings are not run.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { rules } from '../../rules/index.js';
import { REPOSITORY } from '../support/folder.js';
import { lint } from '../support/lint.js';

interface Example {
  readonly line: number;
  readonly files: Record<string, string>;
  readonly options: object;
  quoted?: string;
}

const PAGES = path.join(REPOSITORY, 'docs/rules');
const DEFAULT_NAMES: Record<string, string> = {
  json: 'redis-cluster.config.json',
  jsonc: 'redis-cluster.config.json',
};

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

function filesOf(language: string, block: string): Record<string, string> {
  const [unnamed = '', ...named] = block.split(/^(?:\/\/|--) ([\w./@-]+\.(?:[cm]?[jt]sx?|json|lua))\n/m);
  const files = unnamed.trim() ? { [DEFAULT_NAMES[language] ?? `main.${language}`]: unnamed } : {};
  for (let index = 0; index < named.length; index += 2) files[named[index]!] = named[index + 1]!;
  return files;
}

function examplesUnder(heading: string, page: string): Example[] {
  const section = new RegExp(`^## ${heading}\n[^]*?(?=^## |(?![^]))`, 'm').exec(page);
  const examples: Example[] = [];
  let companions = {};
  for (const { 1: language = '', 2: block = '', index } of section?.[0].matchAll(
    /^```(\w+)\n([^]*?)^```/gm,
  ) ?? []) {
    if (language === 'text') {
      examples.at(-1)!.quoted = oneLine(block);
    } else if (/^[jt]sx?$/.test(language)) {
      const setting = /\/\* eslint redis-cluster\/[\w-]+: (\[[^]*?\]) \*\//.exec(block)?.[1] ?? '[]';
      const [, options = {}] = JSON.parse(setting) as [string, object?];
      const line = page.slice(0, section!.index + index).split('\n').length;
      examples.push({ line, files: { ...companions, ...filesOf(language, block) }, options });
      companions = {};
    } else {
      companions = { ...companions, ...filesOf(language, block) };
    }
  }
  return examples;
}

test('there is one page for each rule', () => {
  expect(readdirSync(PAGES).sort()).toEqual(rules.map(({ name }) => `${name}.md`).sort());
});

describe.each(rules)('$name', (rule) => {
  const page = readFileSync(path.join(PAGES, `${rule.name}.md`), 'utf8').replaceAll('\r\n', '\n');
  const [incorrect, correct] = [examplesUnder('Incorrect', page), examplesUnder('Correct', page)];
  const others = rules.filter((other) => other !== rule && other.preset === 'recommended');

  test('has examples of both kinds and says when not to use it', () => {
    expect(incorrect).not.toEqual([]);
    expect(correct).not.toEqual([]);
    expect(page).toMatch(/^## When not to use it$/im);
  });

  for (const { line, files, options, quoted = '' } of incorrect) {
    test(`reports the example at line ${line}`, () => {
      const messages = lint(files, { rules: [[rule, options]] }).map(({ message }) => oneLine(message));
      expect(messages).toContainEqual(expect.stringContaining(quoted));
    });
  }

  for (const { line, files, options } of correct) {
    test(`accepts the example at line ${line}`, () => {
      expect(lint(files, { rules: [[rule, options], ...others] })).toEqual([]);
    });
  }
});
