import type { Rule } from '../../rules/rule.js';
import { show } from '../../src/keys/pattern.js';
import { testRule } from '../support/rule-tester.js';

/** Uses all that a rule may: options, data with braces, and a suggestion of several edits. */
const rule: Rule<'banned' | 'wrap', { command: string }> = {
  name: 'ban-command',
  description: 'Bans a command',
  preset: 'strict',
  severity: 'error',
  messages: { banned: 'Banned for `{{key}}`.', wrap: 'Wrap it in {{name}}.' },
  hasSuggestions: true,
  options: { properties: { command: { type: 'string' } }, defaults: { command: 'get' } },
  check: ({ commands }, { command }) =>
    commands
      .filter(({ name }) => name === command)
      .flatMap(({ keys }) => keys)
      .map(({ place, pattern }) => {
        const edits = [
          { place: { ...place, start: place.end }, text: ')' },
          { place: { ...place, end: place.start }, text: 'safe(' },
        ];
        const suggestions = [{ messageId: 'wrap' as const, data: { name: 'safe' }, edits }];
        return { place, messageId: 'banned', data: { key: show(pattern) }, suggestions };
      }),
};

testRule(rule, {
  valid: [
    "redis.incr('a');",
    { code: "redis.get('a');", options: [{ command: 'incr' }] },
    { name: "another file's finding", code: '', files: { 'other.ts': "redis.get('a');" } },
  ],
  invalid: [
    {
      code: "import { key } from './keys.js';\r\n/* 🔑 */ redis.incr(key);",
      files: { 'keys.ts': "export const key = '{a}:b';" },
      options: [{ command: 'incr' }],
      errors: [
        {
          messageId: 'banned',
          data: { key: '{a}:b' },
          line: 2,
          column: 21,
          endColumn: 24,
          suggestions: [
            {
              messageId: 'wrap',
              data: { name: 'safe' },
              output: "import { key } from './keys.js';\r\n/* 🔑 */ redis.incr(safe(key));",
            },
          ],
        },
      ],
    },
  ],
});
