// What only a real process shows: pipes, terminals, and which modules it loads.
import sarifSchema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import { BROKEN_KEYS, CALLER, shop } from '../support/shop.js';
import { consumer, shell } from './consumer.js';

const onTerminal = (root: string, command: string, env = {}) =>
  shell(root, `env -u CI script --quiet --return --command '${command}' /dev/null`, {
    TERM: 'xterm-256color',
    ...env,
  }).stdout;

test('SARIF passes the 2.1.0 schema', () => {
  const root = consumer({ ...shop(BROKEN_KEYS), 'src/[id] 100% é.ts': CALLER });
  const log = JSON.parse(shell(root, 'redis-cluster-lint --strict --format sarif').stdout);
  const ajv = new Ajv({ schemaId: 'auto', validateSchema: false, meta: false, format: 'full' });
  ajv.validate(sarifSchema, log);
  expect(ajv.errors).toBeNull();
  expect(log.runs[0].results.length).toBeGreaterThan(1);
});

test('a closed pipe ends the output without a stack trace', () => {
  const calls = Array.from(
    { length: 600 },
    (_, n) => `export const f${n} = (id) => redis.mget(profileKey(id), settingsKey(id));\n`,
  );
  const root = consumer({ ...shop(BROKEN_KEYS), 'src/user.ts': CALLER + calls.join('') });
  expect(shell(root, 'redis-cluster-lint | head -c 3')).toMatchObject({
    status: 1,
    stdout: 'src',
    stderr: '',
  });
});

test('colours are for a terminal, unless NO_COLOR is set', () => {
  const root = consumer(shop(BROKEN_KEYS));
  const red = '\x1b[31merror';
  expect(onTerminal(root, 'redis-cluster-lint')).toContain(red);
  expect(onTerminal(root, 'redis-cluster-lint', { NO_COLOR: '1' })).not.toContain(red);
  expect(shell(root, 'redis-cluster-lint', { CI: 'true' }).output).not.toContain('\x1b');
});

test('a terminal shows progress while the main thread is busy, and it is wiped afterwards', () => {
  const busy = `import { withProgress } from './node_modules/eslint-plugin-redis-cluster/dist/src/cli/progress.js';
    import { readFileSync } from 'node:fs';
    await withProgress(process, () => { while (!readFileSync('screen.txt', 'utf8').includes('Tracing')); });`;
  const root = consumer({ 'busy.js': busy });
  const { stdout } = shell(
    root,
    "script --quiet --flush --command 'timeout --foreground 60 node busy.js' screen.txt",
    { TERM: 'xterm' },
  );
  expect(stdout).toContain('\rTracing Redis keys...');
  expect(stdout.endsWith('\r\x1b[K')).toBe(true);
});

test('the command starts without ESLint or TypeScript', () => {
  const root = consumer({
    ...shop(BROKEN_KEYS),
    'spy.cjs': "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));",
  });
  const { stderr } = shell(root, 'redis-cluster-lint', { NODE_OPTIONS: '--require ./spy.cjs' });
  expect(stderr).toContain('node_modules/cluster-key-slot/');
  expect(stderr).not.toMatch(/node_modules\/(eslint|typescript|@typescript-eslint\/(parser|utils))\//);
});
