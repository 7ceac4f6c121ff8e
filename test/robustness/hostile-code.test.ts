// Code that would take an evaluator without limits past any memory or time. Each site must still get a verdict.
import { withClient } from '../support/client.js';
import { writeProject, type Files } from '../support/folder.js';
import { strictReport } from './child.js';

const times = (count: number, line: (n: number) => string, separator = '\n') =>
  Array.from({ length: count }, (_, n) => line(n)).join(separator);

const TAGGED = '`user:{${id}}:b`';
const reading = (key: string, before = '') =>
  `export function load(id, flags) { ${before}; return redis.mget(${key}, ${TAGGED}); }`;

const reportOn = (files: Files | string) =>
  strictReport(writeProject(withClient(typeof files === 'string' ? { 'main.ts': files } : files)));

const PROVED = '1 multi-key site: 1 proved, 0 cross, 0 unproved';
const CROSSES = '1 multi-key site: 0 proved, 1 cross, 0 unproved';
const UNPROVED = '1 multi-key site: 0 proved, 0 cross, 1 unproved';

function expectUnproved(files: Files | string, reason: RegExp) {
  const report = reportOn(files);
  expect(report).toContain(UNPROVED);
  expect(report).toMatch(reason);
}

describe('branches', () => {
  test.each([
    ['nested conditionals', reading(`${times(40, (n) => `flags.a${n} ? \`${n}:{\${id}}\` :`)} ${TAGGED}`)],
    [
      'conditionals in one template',
      reading(`\`${times(40, (n) => `\${flags.a${n} ? 1 : 2}`, '')}{\${id}}\``),
    ],
    [
      'nested `if` statements',
      reading(
        '`${key}{${id}}`',
        `let key = ''; ${times(40, (n) => `if (flags.a${n}) { key += ${n};`)}${'}'.repeat(40)}`,
      ),
    ],
  ])('40 %s that all keep the tag raise no alarm', (_, code) => {
    expect(reportOn(code)).toMatch(new RegExp(`${PROVED}|spellings[^]*${UNPROVED}`));
  });

  test('a test that doubles 60 times is not unfolded', () => {
    const tests = times(60, (n) => `const t${n + 1} = (t${n} && flags.a${n}) || (!t${n} && flags.b${n});`);
    expect(reportOn(reading('t60 ? `a:{${id}}` : `c:{${id}}`', `const t0 = flags.on; ${tests}`))).toContain(
      PROVED,
    );
  });

  test('40 nested loops are not unrolled', () => {
    const loops = `const keys = []; ${times(40, (n) => `for (const a${n} of flags)`)} keys.push(\`{\${id}}:\${a0}\`)`;
    expect(reportOn(reading('...keys', loops))).toContain(PROVED);
  });
});

describe('values that grow', () => {
  const doubling = (first: string, next: (previous: string) => string) =>
    `const d0 = ${first};\n${times(60, (n) => `const d${n + 1} = ${next(`d${n}`)};`)}`;

  test.each([
    [
      'a string through 60 functions',
      reading(
        'd60(id)',
        doubling('(s) => s', (d) => `(s) => ${d}(s + s)`),
      ),
      /calls deep/,
    ],
    [
      'calls through 60 functions',
      reading(
        'd60(id)',
        doubling('(s) => s', (d) => `(s) => ${d}(s) + ${d}(s)`),
      ),
      /steps/,
    ],
    [
      'a constant',
      reading(
        'd60',
        doubling("'a'", (d) => `${d} + ${d}`),
      ),
      /too many|longer than/,
    ],
    [
      'a template',
      reading(
        'd60',
        doubling('id', (d) => `\`\${${d}}:\${${d}}\``),
      ),
      /too many|longer than/,
    ],
    [
      'a list',
      reading(
        '...d60',
        doubling(`[${TAGGED}]`, (d) => `[...${d}, ...${d}]`),
      ),
      /items/,
    ],
    [
      'nested lists',
      reading(
        '...d60.flat(Infinity)',
        doubling(`[${TAGGED}]`, (d) => `[${d}, ${d}]`),
      ),
      /too long to follow/,
    ],
    ['a recursive builder', reading('key(id)', 'const key = (s) => key(s) + key(s)'), /recursive/],
    ['a loop without end', reading('key', "let key = 'a'; while (flags.on) key += key"), /comes whole/],
  ])('doubling %s is unproved, with the reason', (_, code, reason) => expectUnproved(code, reason));

  describe('a list that takes too long to list', () => {
    const costly = doubling('[flags]', (d) => `[${d}, ${d}]`);
    const looping = (body: string) =>
      `export function load(id, flags) { ${costly}; const keys = ['']; for (const one of d60.flat(Infinity)) ${body} }`;

    test('leaves the other keys to be judged', () =>
      expect(reportOn(looping('keys.push(`{${id}}:${one}`); return redis.mget(keys);'))).toContain(CROSSES));

    test('may hold groups that share a slot', () =>
      expectUnproved(looping('redis.mget(one.map((user) => `user:{${user.id}}`));'), /may differ/));
  });

  test.each(["'a'.repeat(1e9)", "'a'.padEnd(1e9)", "'a'.repeat(1e5).replace(/a/g, '$`')"])(
    '%s is not built',
    (key) => expectUnproved(reading(key), /cut from other text|longer than/),
  );

  test.each(["...Array(1e9).fill('a')", '...Array.from({ length: 1e9 }, (_, n) => `item:${n}`)'])(
    '%s is judged by one element',
    (keys) => expect(reportOn(reading(keys))).toContain(CROSSES),
  );
});

test.each(['|', '&'])('a type that doubles 60 times through %s is read once', (operator) => {
  const aliases = times(60, (n) => `type T${n + 1} = T${n} ${operator} T${n};`);
  const reader = 'export const load = (user: T60) => redis.mget(`a:${user.id}`, `b:${user.id}`);';
  expect(reportOn(`type T0 = { id: string };\n${aliases}\n${reader}`)).toContain(CROSSES);
});

test.each([
  `'${'a'.repeat(60)}!'.replace(/^(a+)+$/, '')`,
  `'${'a'.repeat(60)}'.replace(/${'(a|a)'.repeat(50)}b/, '')`,
  `'${'a'.repeat(60)}'.match(/${'a?'.repeat(60)}a{60}/)[0]`,
  "'a'.repeat(1e5).split(/a*a*a*b/)[0]",
])('regular expression %# is not left to backtrack', (key) =>
  expectUnproved(reading(key), /cut from other text/),
);

describe('Lua', () => {
  const running = (lua: string) =>
    `export const run = (id) => redis.eval(${JSON.stringify(lua)}, 1, ${TAGGED});`;

  test('an endless loop is judged by one round', () => {
    expect(reportOn(running("while true do redis.call('get', KEYS[1]) end"))).not.toContain('error');
    expect(reportOn(running("local k = 'a' while true do k = k .. k redis.call('get', k) end"))).toContain(
      CROSSES,
    );
  });

  test.each([
    ['endless recursion', "local function f() return f() .. f() end redis.call('get', f())", /calls itself/],
    ['a huge string', "redis.call('get', string.rep('a', 1e9))", /string\.rep/],
    ['50,000 brackets', `return ${'('.repeat(5e4)}1${')'.repeat(5e4)}`, /too deeply/],
    [
      'backtracking',
      "redis.call('get', string.match(string.rep('a', 200), string.rep('a*', 40) .. 'b'))",
      /steps/,
    ],
  ])('%s is unproved, with the reason', (_, lua, reason) => expectUnproved(running(lua), reason));
});

describe('imports', () => {
  const main = { 'main.ts': `import { key } from './m0.js';\n${reading('key(id)')}` };
  const BUILDER = 'export const key = (id) => `user:${id}:a`;';
  const chain = (length: number, link: (next: string) => string) => ({
    ...main,
    ...Object.fromEntries(Array.from({ length }, (_, n) => [`m${n}.js`, link(`'./m${n + 1}.js'`)])),
    [`m${length}.js`]: BUILDER,
  });

  describe.each([
    ['named exports', (next: string) => `export { key } from ${next};`],
    ['`export *`', (next: string) => `export * from ${next};`],
    ['`require`', (next: string) => `module.exports = require(${next});`],
  ])('a chain of %s', (_, link) => {
    test('is followed through 30 files', () => expect(reportOn(chain(30, link))).toContain(CROSSES));
    test('is given up in 5,000', () => expectUnproved(chain(5000, link), /too many times|too deeply/));
  });

  test('a builder is found past a cycle of `export *`', () => {
    const cycle = {
      'm0.js': "export * from './m1.js';",
      'm1.js': "export * from './m0.js'; export * from './m2.js';",
    };
    expect(reportOn({ ...main, ...cycle, 'm2.js': BUILDER })).toContain(CROSSES);
  });

  test('40 files that all export one another are searched once each', () => {
    const barrel = times(40, (n) => `export * from './m${n}.js';`);
    const files = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`m${n}.js`, barrel]));
    expectUnproved({ ...main, ...files }, /no export named `key`/);
  });

  test.each([
    ['5,000 wrappers in a row', 5000, (f: string) => `${f}(a, b)`],
    ['40 wrappers that each call the next thrice', 40, (f: string) => `[${f}(a, b), ${f}(b, a), ${f}(a, a)]`],
  ])('the callers of %s are not all followed', (_, count, body) => {
    const wrappers = times(count, (n) => `export const f${n + 1} = (a, b) => ${body(`f${n}`)};`);
    expectUnproved(`const f0 = (a, b) => redis.mget(a, b);\n${wrappers}`, /from outside|more callers/);
  });
});

describe('files that would crash or stall the parser', () => {
  const CALL = reading('`cart:${id}`');

  test.each([
    ['20 MB', `${CALL}\n${'a;\n'.repeat(7e6)}`, 'it is larger than 4 MiB'],
    ['100,000 terms', reading(times(1e5, () => "'a'", ' + ')), 'it nests too deeply to be parsed'],
    ['20,000 brackets', reading('['.repeat(2e4) + ']'.repeat(2e4)), 'it nests too deeply to be parsed'],
    [
      '20,000 brackets and a comment for ESLint',
      `/* eslint redis-cluster/no-hot-key: off */ ${reading('['.repeat(2e4) + ']'.repeat(2e4))}`,
      'it nests too deeply to be parsed',
    ],
  ])('a file of %s is named, and the others are checked', (_, code, problem) => {
    const report = reportOn({ 'huge.ts': code, 'main.ts': CALL });
    expect(report).toContain(`huge.ts was not checked: ${problem}.`);
    expect(report).toContain(CROSSES);
  });

  test('a site that needs such a file is unproved', () => {
    const keys = `export const key = (id) => id;\n${'a;\n'.repeat(7e6)}`;
    expectUnproved(
      { 'keys.ts': keys, 'main.ts': `import { key } from './keys.js';\n${reading('key(id)')}` },
      /4 MiB/,
    );
  });

  test('a run whose only client is in such a file does not ask for configuration', () => {
    const code = `import Redis from 'ioredis'; const a = ${'['.repeat(2e4) + ']'.repeat(2e4)};`;
    expect(reportOn(code)).toContain('No Redis client found in the files that could be parsed');
  });

  test.each([
    ['11,000 terms', reading(times(11_000, () => "'a'", ' + ')), CROSSES],
    ['11,000 members', reading(`id${'.a'.repeat(11_000)}`), UNPROVED],
    ['900 brackets', reading('['.repeat(900) + ']'.repeat(900)), UNPROVED],
    ['150,000 arguments', reading(times(150_000, (n) => `'${n}'`, ',')), UNPROVED],
  ])('%s, just below the limit, get a verdict', (_, code, verdict) => {
    expect(reportOn(code)).toContain(verdict);
  });

  test.each(['<script ', '<script>', '<script a="', '<!--'])(
    'a component with 200,000 of %s is scanned once',
    (text) => {
      expect(reportOn({ 'odd.vue': `redis.mget(a, b) ${text.repeat(2e5)}`, 'main.ts': CALL })).toContain(
        CROSSES,
      );
    },
  );
});

describe('bundles', () => {
  test('a file of functions that each pass the limit on steps is given up as a whole', () => {
    const doubling = times(30, (n) => `const d${n + 1} = (s) => d${n}(s) + d${n}(s);`);
    const readers = times(1000, (n) => `export const f${n} = (id) => redis.mget(d30(id), id);`);
    expect(reportOn(`const d0 = (s) => s;\n${doubling}\n${readers}`)).toContain('0 cross, 1000 unproved');
  });

  test('a long line of data does not make a file one', () => {
    const main = `import { kv } from './kv.js';\nconst LOGO = '${'A'.repeat(30_000)}';\nkv.del('a', 'b');`;
    const kv = "import { Cluster } from 'ioredis'; export const kv = new Cluster([]);";
    expect(reportOn({ 'main.ts': main, 'kv.ts': kv })).toContain(CROSSES);
  });

  test('a minified file keeps the findings of methods that only Redis has', () => {
    const noise = times(300, (n) => `function f${n}(r,t){r.call(t.copy(${n}))}`, '');
    expect(reportOn(`${noise}export function g(e,t){e.sunion("a:"+t,"b:"+t)}`)).toContain(CROSSES);
  });

  test('a bundle that only names Redis is not parsed', () => {
    const tool = `const stores=["redis"];${times(300, (n) => `function f${n}(r,t){r.rename(t,${n})}`, '')}}`;
    const report = reportOn({ 'main.ts': reading('`user:{${id}}:a`'), 'tool.cjs': tool });
    expect(report).toContain(PROVED);
    expect(report).not.toContain('tool.cjs');
  });
});

test('a list of reports that is sorted on the side does not stop the function', () => {
  const field = (n: number) => `f${n}: total(row.f${n})`;
  const code = `const total = (x) => { let sum = x; ${times(60, (n) => `sum = sum + x.n${n};`, ' ')} return sum; };
    export function report(id, rows) {
      const reports = [{ id }];
      for (const row of rows) reports.push([${times(600, (n) => `{ ${field(n)} }`, ', ')}]);
      reports.sort(bySize);
      return redis.mget(\`a:{\${id}}:\${reports.length}\`, \`b:{\${id}}\`);
    }`;
  expect(reportOn(code)).toContain(PROVED);
});

test('a batch that is sent before the limit on steps keeps its verdict', () => {
  const doubling = times(30, (n) => `const d${n + 1} = (s) => d${n}(s) + d${n}(s);`);
  const code = `const d0 = (s) => s;\n${doubling}
    export function run(id) { redis.multi().get('a').get('b').exec(); if (d30(id)) redis.mget(d30(id), id); }`;
  expect(reportOn(code)).toContain('1 cross, 1 unproved');
});

test('calls that come after the limit on steps are unproved, whatever their kind', () => {
  const doubling = times(30, (n) => `const d${n + 1} = (s) => d${n}(s) + d${n}(s);`);
  const code = `import { Queue } from 'bullmq';\nconst d0 = (s) => s;\n${doubling}
    export function run(id) { redis.mget(d30(id), id); redis.del('a', 'b'); redis.keys('*'); new Queue('mail'); }`;
  expect(reportOn(code)).toContain('0 cross, 4 unproved');
});
