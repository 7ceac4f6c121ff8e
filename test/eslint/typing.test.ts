// Lints of an unsaved buffer, in a project that is too large to be analysed whole at each keystroke.
import path from 'node:path';
import fc from 'fast-check';
import { LIMITS } from '../../src/limits.js';
import { Runner } from '../../src/sites/runs/runs.js';
import { Tracer } from '../../src/trace/values/tracer.js';
import { eslintIn } from '../support/eslint.js';
import { writeFiles, writeProject, type Files } from '../support/folder.js';

const STORE = `import { redis } from './client.js';
import { readMany, readPair } from './wrapper.js';

export function cartKey(id: string, part: string) {
  return \`cart:{\${id}}:\${part}\`;
}

function partsOf(parts: string[]) {
  return parts;
}

export function load(id: string) {
  /* load */
  return redis.mget(cartKey(id, 'items'), cartKey(id, 'total'));
}

export function drop(id: string) {
  const keys = [\`note:{\${id}}:a\`, \`note:{\${id}}:b\`];
  /* drop */
  return redis.del(partsOf(keys));
}

export function broken(id: string) {
  /* broken */
  return redis.sunion(cartKey(id, 'tags'), \`tags:\${id}\`);
}

export function other(id: string) {
  /* other */
  return id;
}
`;

const FILES: Files = {
  'client.ts': "import { Cluster } from 'ioredis';\nexport const redis = new Cluster([]);",
  'wrapper.ts': `import { redis } from './client.js';
    const send = (keys: string[]) => redis.mget(keys);
    export const readMany = (keys: string[]) => send(keys);
    export const readPair = (a: string, b: string) => redis.mget(a, b);
    export const tagged = () => readPair('{a}1', '{a}2');
    export const pair = (id: string) => readMany([\`{\${id}}:x\`, \`{\${id}}:y\`]);`,
  'rest.ts': `import { redis } from './client.js';
    import { cartKey } from './store.js';
    export const count = (id: string) => redis.exists(cartKey(id, 'one'), cartKey(id, 'two'));
    ${Array.from({ length: LIMITS.stepsOfKeystroke / LIMITS.stepsOfStart }, (_, n) => `export const read${n} = (id: string) => redis.get(\`kind${n}:\${id}\`);`).join('\n')}`,
  'store.ts': STORE,
};

function editor(preset: 'recommended' | 'strict' = 'recommended') {
  const root = writeProject(FILES);
  const eslint = eslintIn(root, preset);
  async function lint(text: string, name = 'store.ts') {
    const observe = jest.spyOn(Tracer.prototype, 'observe');
    const [{ messages }] = await eslint.lintText(text, { filePath: path.join(root, name) });
    const evaluated = observe.mock.calls.map(
      ([{ module, node }]) => (node as any).id?.name ?? path.basename(module.file),
    );
    observe.mockRestore();
    const findings = messages.map(
      ({ line, column, endLine, endColumn, ruleId }) => `${line}:${column}-${endLine}:${endColumn} ${ruleId}`,
    );
    return { messages, findings: findings.sort(), evaluated: [...new Set(evaluated)] };
  }
  return { root, lint };
}

/** A first lint is complete. */
const complete = (text: string, preset?: 'strict') => editor(preset).lint(text);

const typed = (where: string, code: string, text = STORE) =>
  text.replace(`/* ${where} */`, () => `${code}\n/* ${where} */`);

test.each([
  '// note',
  '\n\n',
  'const size = id.length + 1;',
  'id.len',
  "console.log('here', id);",
  'logger.debug(`at ${id}`);',
])('typing %j evaluates nothing, and moves the findings', async (code) => {
  const { lint } = editor();
  await lint(STORE);
  const text = typed('load', code, STORE);
  const { messages, evaluated } = await lint(text);
  expect(evaluated).toEqual([]);
  expect(messages).toEqual((await complete(text)).messages);
  expect(messages).not.toEqual([]);
});

test('an edit evaluates its own function, and spares the others', async () => {
  const { lint } = editor();
  await lint(STORE);
  expect((await lint(typed('drop', 'track(id);'))).evaluated).toEqual(['drop']);
});

test('an edit that changes no key spares the callers, and the other callers of a wrapper', async () => {
  const { lint } = editor();
  const text = typed('other', 'readMany([`c:{${id}}`, `d:{${id}}`]);');
  await lint(text);
  const observe = jest.spyOn(Runner.prototype, 'run');
  await lint(typed('other', "if (!id) throw new Error('no id');", text));
  const callers = observe.mock.calls.map(([, chain]) =>
    path.basename([...chain.values()].at(-1).routine.module.file),
  );
  observe.mockRestore();
  expect(callers).toEqual(['store.ts']);
});

test('an edit of a method spares the runs that only build its class', async () => {
  const { lint } = editor();
  const text = `${STORE}
    class Base {
      constructor(private tag: string) {}
      read() { return redis.mget(this.tag + ':a', this.tag + ':b'); }
    }
    export class Carts extends Base {
      constructor() { super('{cart}'); }
      size(id: string) { /* size */ return id.length; }
    }`;
  await lint(text);
  expect((await lint(typed('size', 'track(id);', text))).evaluated).toEqual([]);
});

test('a fault typed before a call of a wrapper shows at once', async () => {
  const { lint } = editor();
  const text = typed('other', 'const keys = [`c:{${id}}`];\n/* keys */\nreadMany(keys);');
  const before = await lint(text);
  const broken = typed('keys', "keys.push('all');", text);
  const { findings } = await lint(broken);
  expect(findings.length).toBeGreaterThan(before.findings.length);
  expect(findings).toEqual((await complete(broken)).findings);
});

test('an edit of a builder runs one of its users, and the others only if that one has changed', async () => {
  const { lint } = editor();
  await lint(STORE);
  expect((await lint(STORE.replace('return `cart', 'track(id);\n  return `cart'))).evaluated).toEqual([
    'load',
  ]);
  expect((await lint(STORE.replace('`cart', '`carts'))).evaluated).toEqual(
    expect.arrayContaining(['load', 'broken']),
  );
});

const FAULTS: [string, (text: string) => string][] = [
  ['a new call', (text) => typed('other', 'redis.mget(`a:${id}`, `b:${id}`);', text)],
  ['a key of a call', (text) => text.replace("cartKey(id, 'total')", '`total:${id}`')],
  ['a key added to a list', (text) => typed('drop', 'keys.push(`extra:${id}`);', text)],
  ['a builder', (text) => text.replace('cart:{${id}}:', 'cart:${id}:')],
  [
    'a helper that had no part in the keys',
    (text) => text.replace('return parts;', "return [...parts, 'all'];"),
  ],
  [
    'a name that hides the builder',
    (text) => typed('load', 'const cartKey = (a: string, b: string) => `${b}:${a}`;', text),
  ],
  [
    'a call of a wrapper in another file',
    (text) => typed('other', 'readMany([`c:${id}`, `d:${id}`]);', text),
  ],
  ['a call with literal keys', (text) => typed('other', "redis.mget('up', 'down');", text)],
  ['a call of a wrapper with literal keys', (text) => typed('other', "readPair('up', 'down');", text)],
  ['a constant tag', (text) => typed('other', 'redis.get(`{app}:session:${id}`);', text)],
  ['a scan of one node', (text) => typed('other', "redis.keys('user:*');", text)],
  ['code outside any function', (text) => `${text}redis.mget('left', 'right');\n`],
];

test.each(FAULTS)('a fault typed into %s shows at once, and goes when it is undone', async (_, change) => {
  const { lint } = editor();
  const before = await lint(STORE);
  const started = typed('broken', '// unsaved');
  await lint(started);
  const { findings } = await lint(change(started));
  expect(findings.length).toBeGreaterThan(before.findings.length);
  expect(findings).toEqual((await complete(change(started))).findings);
  expect((await lint(started)).findings).toEqual((await complete(started)).findings);
});

test('a fault that is mended goes at once', async () => {
  const { lint } = editor();
  await lint(STORE);
  expect((await lint(STORE.replace('`tags:${id}`', '`tags:{${id}}`'))).findings).toEqual([]);
});

test('saving, or a change on disk, makes the next lint complete', async () => {
  const { root, lint } = editor();
  await lint(STORE);
  const text = typed('load', 'track(id);');
  expect((await lint(text)).evaluated).not.toContain('rest.ts');
  writeFiles(root, { 'store.ts': text });
  expect((await lint(text)).evaluated).toContain('rest.ts');
  writeFiles(root, { 'client.ts': (FILES['client.ts'] as string).replace('[]', "[], { keyPrefix: '{a}' }") });
  const { findings } = await lint(typed('load', '// note', text));
  expect(findings).not.toContainEqual(expect.stringContaining('no-cross-slot'));
});

test('after any keystrokes, the findings about slots are those of a complete lint', async () => {
  const harmless = fc
    .tuple(
      fc.constantFrom('load', 'drop', 'broken', 'other'),
      fc.constantFrom('// note', 'id.size;', 'track(id);'),
    )
    .map(
      ([where, code]) =>
        (text: string) =>
          typed(where, code, text),
    );
  const changes = fc.shuffledSubarray(
    FAULTS.map(([, change]) => change),
    { minLength: 2, maxLength: 3 },
  );
  const aboutSlots = ({ findings }) => findings.filter((finding) => /cross-slot|provable/.test(finding));
  await fc.assert(
    fc.asyncProperty(changes, fc.array(harmless, { minLength: 3, maxLength: 3 }), async (faults, others) => {
      const { lint } = editor('strict');
      let text = STORE;
      await lint(text);
      for (const change of faults.flatMap((fault, at) => [others[at], fault])) {
        text = change(text);
        expect(aboutSlots(await lint(text))).toEqual(aboutSlots(await complete(text, 'strict')));
      }
    }),
    { seed: 1, numRuns: 3 },
  );
}, 60_000);
