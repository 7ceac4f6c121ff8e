import { BROKEN_KEYS, CALLER, RULE, shop } from '../support/shop.js';
import { consumer, shell } from './consumer.js';

test.each([
  [
    'vue',
    `<template>\r\n  <p>🔑 it's {{ a }}</p>\r\n</template>\r\n<script lang="ts">\r\n${CALLER}</script>\r\n`,
  ],
  ['svelte', `\uFEFF<p>🔑 it's {a}</p>\r\n\r\n\r\n<script lang="ts">\r\n${CALLER}</script>\r\n`],
])('a .%s file under its own parser gets the finding that the command gives', (extension, text) => {
  const config = `import { createRequire } from 'node:module';
    import typescript from '@typescript-eslint/parser';
    import plugin from 'eslint-plugin-redis-cluster';
    const parser = createRequire(${JSON.stringify(__filename)})('${extension}-eslint-parser');
    export default [
      { files: ['**/*.${extension}'], languageOptions: { parser, parserOptions: { parser: typescript } } },
      plugin.configs.recommended,
    ];`;
  const file = `src/user.${extension}`;
  const root = consumer({
    ...shop(BROKEN_KEYS),
    'src/user.ts': '',
    [file]: text,
    'eslint.config.js': config,
  });
  const [byEslint, byCommand] = ['eslint', 'redis-cluster-lint'].map(
    (linter) => JSON.parse(shell(root, `${linter} --format json ${file}`).stdout)[0].messages,
  );
  expect(byEslint).toMatchObject([{ ruleId: RULE, line: 9 }]);
  expect(byEslint).toEqual(byCommand);
});
