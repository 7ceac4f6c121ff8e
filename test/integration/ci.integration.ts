import { readFileSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../support/folder.js';
import { BROKEN_KEYS, CALLER, RULE, SAFE_KEYS, shop } from '../support/shop.js';
import { consumer, passes, recipe, reports, shell } from './consumer.js';

const manyCallers = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`src/user${index}.ts`, CALLER]));

describe.each([
  [9, 'eslint --cache .'],
  [10, 'eslint --cache .'],
  [10, 'eslint --cache --cache-strategy content --concurrency 2 .'],
])('ESLint %i: %s', (major, command) => {
  test('follows a builder that breaks and is mended, though the caller does not change', () => {
    const root = consumer(shop(SAFE_KEYS), major);
    expect(shell(root, command)).toMatchObject(passes);
    writeFiles(root, { 'src/keys.ts': BROKEN_KEYS });
    expect(shell(root, command)).toMatchObject(reports(RULE));
    writeFiles(root, { 'src/keys.ts': SAFE_KEYS });
    expect(shell(root, command)).toMatchObject(passes);
  });
});

/** A configuration with one more object after the documented ones. */
const extended = (addition: string) => ({
  'base.js': recipe('eslint.config.js'),
  'eslint.config.js': `import fs from 'node:fs';\nimport base from './base.js';\nexport default [...base, ${addition}];`,
});

const withRule = (body: string) =>
  extended(
    `{ plugins: { spy: { rules: { spy: { create: ({ filename }) => ({ 'Program:exit'() { ${body} } }) } } } }, rules: { 'spy/spy': 2 } }`,
  );

describe('eslint --cache', () => {
  test('still skips unchanged files after an edit that changes no finding', () => {
    const root = consumer({
      ...shop(SAFE_KEYS),
      ...withRule("fs.appendFileSync('linted.txt', filename + '\\n')"),
    });
    expect(shell(root, 'eslint --cache src')).toMatchObject(passes);
    writeFiles(root, { 'src/keys.ts': `// The keys of a user.\n${SAFE_KEYS}`, 'linted.txt': '' });
    expect(shell(root, 'eslint --cache src')).toMatchObject(passes);
    expect(readFileSync(path.join(root, 'linted.txt'), 'utf8')).toBe(`${path.join(root, 'src/keys.ts')}\n`);
  });

  test("sees a finding that only the user's settings give", () => {
    const caller = CALLER.replace(
      "import { redis } from './client.js';",
      "import { kv } from '@acme/kv';",
    ).replace('redis.mget', 'kv.del');
    const settings = extended("{ settings: { 'redis-cluster': { clients: { '@acme/kv#kv': 'ioredis' } } } }");
    const root = consumer({ 'src/keys.ts': SAFE_KEYS, 'src/user.ts': caller, ...settings });
    expect(shell(root, 'eslint --cache src')).toMatchObject(passes);
    writeFiles(root, { 'src/keys.ts': BROKEN_KEYS });
    expect(shell(root, 'eslint --cache src')).toMatchObject(reports(RULE));
  });

  test('keeps no clean result when a builder breaks during the run', () => {
    const breaks =
      "if (filename.endsWith('user.ts') && fs.existsSync('broken.txt')) fs.renameSync('broken.txt', 'src/keys.ts')";
    const root = consumer({ ...shop(SAFE_KEYS), 'broken.txt': BROKEN_KEYS, ...withRule(breaks) });
    expect(shell(root, 'eslint --cache --concurrency 2 src')).toMatchObject(passes);
    expect(shell(root, 'eslint --cache --concurrency 2 src')).toMatchObject(reports(RULE));
  });
});

test('--concurrency gives the same findings', () => {
  const root = consumer({ ...shop(BROKEN_KEYS), ...manyCallers(20) });
  const [alone, threaded] = ['off', '2'].map(
    (threads) => shell(root, `eslint -f json --concurrency ${threads} src`).stdout,
  );
  expect(alone!.split(RULE)).toHaveLength(22);
  expect(threaded).toBe(alone);
});

test('one baseline, written by ESLint, serves the command', () => {
  const root = consumer(shop(BROKEN_KEYS));
  expect(shell(root, 'eslint --suppress-all . && redis-cluster-lint')).toMatchObject(passes);
  writeFiles(root, {
    'src/user.ts': `${CALLER}export const drop = (id: string) => redis.del(profileKey(id), settingsKey(id));\n`,
  });
  expect(shell(root, 'eslint .')).toMatchObject(reports('2 errors'));
  expect(shell(root, 'redis-cluster-lint')).toMatchObject(reports('2 errors'));
});

test('oxlint runs the rules through jsPlugins', () => {
  const root = consumer({
    ...shop(BROKEN_KEYS),
    ...manyCallers(2),
    '.oxlintrc.json': recipe('.oxlintrc.json'),
  });
  expect(shell(root, 'oxlint src')).toMatchObject(reports('no-cross-slot-command'));
  const { diagnostics } = JSON.parse(shell(root, 'oxlint --format json src').stdout);
  const expected = JSON.parse(shell(root, 'redis-cluster-lint --format json').stdout).flatMap(
    ({ messages }) => messages,
  );
  expect(diagnostics.map(({ filename }) => filename).sort()).toEqual([
    'src/user.ts',
    'src/user0.ts',
    'src/user1.ts',
  ]);
  expect(diagnostics.map(({ message }) => message)).toEqual(expected.map(({ message }) => message));
  writeFiles(root, { 'src/keys.ts': SAFE_KEYS });
  expect(shell(root, 'oxlint src')).toMatchObject(passes);
});

test("oxlint runs the rules on a component's script", () => {
  const script = "import Redis from 'ioredis';\nnew Redis().mget('a', 'b');";
  const root = consumer({
    'src/Cart.vue': `<template><p /></template>\n<script setup>\n${script}\n</script>\n`,
    '.oxlintrc.json': recipe('.oxlintrc.json'),
  });
  const { diagnostics } = JSON.parse(shell(root, 'oxlint --format json src').stdout);
  expect(diagnostics).toMatchObject([{ filename: 'src/Cart.vue', labels: [{ span: { line: 4 } }] }]);
});
