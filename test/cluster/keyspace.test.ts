// Commands over the whole keyspace raise no error on a cluster, so these tests count the keys that they reach.
import { CLIENTS } from '../generated/clients.js';
import { verdictOf } from '../generated/verdict.js';
import { loadProject } from './execute.js';
import { cluster, snippet } from './snippet.js';

const ONE_ON_EACH_NODE = ['a', 'b', 'c'];

const countKeys = async () =>
  (await Promise.all(ONE_ON_EACH_NODE.map((key) => cluster.get(key)))).filter(Boolean).length;

beforeEach(() => Promise.all(ONE_ON_EACH_NODE.map((key) => cluster.set(key, 'x'))));

/** Whether the analysis, and then the run, finds that `code` reaches every node. It returns how many keys it saw. */
async function expectReach(client: string, code: string, reachesAll: boolean): Promise<void> {
  const files = snippet(CLIENTS[client], code);
  const { run } = await loadProject(files);
  const seen = await run().catch((error) => {
    if (/is not a function/.test(error.message)) return 0;
    throw error;
  });
  const reached = /flush/i.test(code) ? ONE_ON_EACH_NODE.length - (await countKeys()) : seen;
  expect({ verdict: verdictOf(files), reachesAll: reached === ONE_ON_EACH_NODE.length }).toEqual({
    verdict: reachesAll ? 'proved' : 'fails',
    reachesAll,
  });
}

describe.each(['ioredis 5', 'ioredis 6', 'iovalkey'])('%s', (client) => {
  test.each([
    ["(await redis.keys('*')).length", false],
    ["(await redis.scan(0, 'COUNT', 100))[1].length", false],
    ['(await redis.scanStream().toArray()).flat().length', false],
    ['redis.dbsize()', false],
    ['redis.flushdb()', false],
    ['redis.flushall()', false],
    ["(await Promise.all(redis.nodes('master').map((node) => node.keys('*')))).flat().length", true],
  ])('%s reaches every node: %s', (code, reachesAll) => expectReach(client, code, reachesAll));
});

describe.each(['4', '5', '6.1', '6.2', '6.4'])('node-redis %s', (release) => {
  const since = (first: number) => Number(release) >= first;

  test.each([
    ["(await redis.keys('*')).length", since(6.2)],
    [
      "let seen = 0, cursor = '0'; do { const page = await redis.scan(cursor); seen += page.keys.length; cursor = page.cursor; } while (cursor !== '0'); return seen",
      since(6.2),
    ],
    [
      'let seen = 0; for await (const keys of redis.scanIterator()) seen += keys.length; return seen',
      since(6.4),
    ],
    ['redis.dbSize()', since(6.2)],
    ['redis.flushDb()', since(6.2)],
    ['redis.flushAll()', since(6.2)],
    ["(await redis.sendCommand(undefined, true, ['KEYS', '*'])).length", since(6.2)],
    [
      'let seen = 0; for (const master of redis.masters) seen += await (await redis.nodeClient(master)).dbSize(); return seen',
      true,
    ],
  ])('%s reaches every node: %s', (code, reachesAll) =>
    expectReach(`node-redis ${release}`, code, reachesAll),
  );
});

describe('GLIDE', () => {
  test.each([
    ["(await redis.customCommand(['KEYS', '*'])).length", true],
    ["(await redis.customCommand(['SCAN', '0']))[1].length", false],
    [
      'let seen = 0, keys, cursor = new library.ClusterScanCursor(); while (!cursor.isFinished()) { [cursor, keys] = await redis.scan(cursor); seen += keys.length; } return seen',
      true,
    ],
    ['redis.dbsize()', true],
    ['redis.flushall()', true],
  ])('%s reaches every node: %s', (code, reachesAll) => expectReach('glide', code, reachesAll));
});
