import { requireCommandTimeout as rule } from '../../rules/require-command-timeout.js';
import { faults, withPackage } from '../support/faults.js';
import { lint } from '../support/lint.js';
import { testRule } from '../support/rule-tester.js';

const REFRESH = 'slotsRefreshInterval: 5000';
const TIMEOUT = 'redisOptions: { commandTimeout: 1000 }';

const io = (code: string, version = '5.11.1') =>
  withPackage('ioredis', version, `import { Cluster } from 'ioredis'; ${code}`);
const cluster = (options: string, version?: string) =>
  io(`export const client = new Cluster(nodes, { ${options} });`, version);
const nodeRedis = (version: string, options: string, chained = '') =>
  withPackage(
    'redis',
    version,
    `import { createCluster } from 'redis'; export const client = createCluster({ rootNodes, ${options} })${chained};`,
  );
const glide = (options: string) =>
  `import { GlideClusterClient } from '@valkey/valkey-glide'; export const client = GlideClusterClient.createClient({ addresses, ${options} });`;
const FACTORY = `const connect = (redisOptions) => new Cluster(nodes, { ${REFRESH}, redisOptions });`;

testRule(rule, {
  valid: [
    cluster(`${REFRESH}, ${TIMEOUT}`),
    cluster(`${REFRESH}, redisOptions: { socketTimeout: 5000 }`),
    cluster(`${REFRESH}, redisOptions: { commandTimeout: Number(process.env.TIMEOUT) }`),
    cluster(`${REFRESH}, redisOptions: { ...(slow ? {} : { commandTimeout: 100 }) }`),
    cluster(TIMEOUT, '4.28.5'),
    io(
      `const base = { commandTimeout: 500 }; export const client = new Cluster(nodes, { ${REFRESH}, redisOptions: { ...base, password } });`,
    ),
    io('export const connect = (options) => new Cluster(nodes, options);'),
    io("import { options } from './generated.js'; export const client = new Cluster(nodes, options);"),
    io(`${FACTORY} export const client = connect({ commandTimeout: 100 });`),
    io(
      `const client = new Cluster(nodes, { ${REFRESH} }); export const next = () => client.brpop('jobs', 0);`,
    ),
    io(
      `import { Worker } from 'bullmq'; const connection = new Cluster(nodes, { ${REFRESH} }); new Worker('{mail}', send, { connection });`,
    ),
    "import Redis from 'ioredis'; export const client = new Redis();",
    nodeRedis('5.12.5', 'commandOptions: { timeout: 1000 }'),
    nodeRedis('5.12.5', 'defaults: { socket: { socketTimeout: 5000 } }'),
    nodeRedis('5.12.5', '', '.withCommandOptions({ timeout: 1000 })'),
    nodeRedis('6.0.1', ''),
    glide(''),
    glide('periodicChecks: { duration_in_sec: 10 }'),
    { ...cluster(''), filename: 'client.test.ts' },
  ],
  invalid: [
    ...faults('timeout', [
      cluster(REFRESH),
      cluster(`${REFRESH}, commandTimeout: 1000`),
      cluster(
        `${REFRESH}, slotsRefreshTimeout: 1000, redisOptions: { connectTimeout: 1000, maxRetriesPerRequest: 1 }`,
      ),
      cluster(`${REFRESH}, redisOptions: { commandTimeout: undefined }`),
      io('export const client = new Cluster(nodes);', '4.28.5'),
      io(
        `export const connect = (options) => new Cluster(nodes, { ...options, redisOptions: { tls: {} } });`,
      ),
      io(`${FACTORY} export const client = connect({ password });`),
      io(`class Cache { constructor(redisOptions) { this.redisOptions = redisOptions; }
        open() { this.client = new Cluster(nodes, { ${REFRESH}, redisOptions: this.redisOptions }); } }
        export const cache = new Cache({ tls: {} });`),
      `import Valkey from 'iovalkey'; export const client = new Valkey.Cluster(nodes, { ${REFRESH} });`,
      nodeRedis('4.7.1', ''),
      nodeRedis('5.12.5', 'defaults: { socket: { connectTimeout: 1000 } }'),
      nodeRedis('6.0.1', 'commandOptions: { timeout: 0 }'),
    ]),
    ...faults('refresh', [
      cluster(TIMEOUT),
      cluster(`${TIMEOUT}, slotsRefreshInterval: 0`, '4.28.5'),
      cluster('redisOptions: { commandTimeout: 1000, slotsRefreshInterval: 5000 }'),
      nodeRedis('6.0.1', 'topologyRefreshOnReconnectionAttemptStrategy: false'),
      glide("periodicChecks: 'disabled'"),
    ]),
  ],
});

const findings = ({ code, files }: ReturnType<typeof io>) =>
  lint({ ...files, 'main.ts': code }, { rules: [rule] });

test('reports the caller that leaves the timeout out, where others set it', () => {
  expect(
    findings(io(`${FACTORY} export const a = connect({ commandTimeout: 1 }), b = connect({});`)),
  ).toMatchObject([{ text: 'connect({})' }]);
});

test.each([
  [cluster(`${REFRESH}, commandTimeout: 1`), 'Write `commandTimeout` as `redisOptions.commandTimeout`'],
  [cluster(TIMEOUT), 'Set `slotsRefreshInterval`, which ioredis leaves off'],
  [nodeRedis('4.7.1', ''), 'Upgrade to node-redis 5 or later and set `commandOptions.timeout`'],
  [nodeRedis('6.0.1', 'commandOptions: { timeout: 0 }'), 'Do not turn `commandOptions.timeout` off'],
])('names the option of the library: %#', (program, remedy) => {
  expect(findings(program)).toMatchObject([{ message: expect.stringContaining(remedy) }]);
});
