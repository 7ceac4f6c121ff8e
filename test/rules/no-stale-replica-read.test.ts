import { noStaleReplicaRead as rule } from '../../rules/no-stale-replica-read.js';
import { faults } from '../support/faults.js';
import { lint } from '../support/lint.js';
import { testRule } from '../support/rule-tester.js';

const io = (code: string) => `import { Cluster } from 'ioredis'; ${code}`;
const both = (body: string, scaleReads = "'slave'") =>
  io(`const replica = new Cluster(nodes, { scaleReads: ${scaleReads} }); const primary = new Cluster(nodes);
    export async function run(id, token, data) { ${body} }`);
const FACTORY = 'const connect = (scaleReads) => new Cluster(nodes, { scaleReads });';
const LIMITER =
  'export class Limiter { constructor(private client: Cluster) {} used(id) { return this.client.get(`quota:${id}`); } }';

testRule(rule, {
  valid: [
    both('await primary.get(`lock:${id}`);'),
    both('await replica.get(`lock:${id}`);', "'master'"),
    both(
      'await replica.get(`product:${id}`); await replica.get(`author:${id}`); await replica.get(`block:${id}`);',
    ),
    both("await replica.set(`lock:${id}`, token, 'PX', 100, 'NX'); await replica.incr(`quota:${id}`);"),
    both('await replica.eval("return redis.call(\'get\', KEYS[1])", 1, `lock:${id}`);'),
    both('await replica.multi().get(`quota:${id}`).exec();'),
    both('await replica.duplicate([], { scaleReads: "master" }).get(`lock:${id}`);'),
    both(
      "await primary.set(`page:${id}`, JSON.stringify(data), 'EX', 60, 'NX'); await replica.get(`page:${id}`);",
    ),
    both('await primary.incr(`sold:${id}`); await replica.get(`sold:${id}`);'),
    both(
      'await primary.incr(`views:${id}`); await primary.expire(`views:${id}`, 60); await replica.get(`views:${id}`);',
    ),
    both("await primary.hset(`lock:${id}`, 'battery', data); await replica.hgetall(`lock:${id}`);"),
    both('await replica.lrange(`payment:history:${id}`, 0, 9);'),
    io(
      `${FACTORY} export const a = connect('slave'), b = connect('master'); export const held = (id) => b.get(\`lock:\${id}\`);`,
    ),
    io(
      `${LIMITER} export const catalogue = new Cluster(nodes, { scaleReads: 'all' }); new Limiter(new Cluster(nodes));`,
    ),
    "import { createCluster } from 'redis'; createCluster({ useReplicas: false }).get('lock:a');",
    both("await primary.set(`product:${id}`, data, 'EX', 60, 'NX'); await replica.get(`product:${id}`);"),
  ],
  invalid: faults('stale', [
    both('const { lockKey } = data; await replica.get(lockKey);'),
    both('await replica.get(`lock:${id}`);'),
    both('await replica.exists(`idempotency:${id}`);', "'all'"),
    both("await replica.hget(`payment:{${id}}`, 'state');", "process.env.FAST ? 'slave' : 'master'"),
    both("await replica.sismember(`user:{${id}}:permissions`, 'admin');"),
    both("await replica.get('rateLimit:' + id);"),
    both("await primary.set(`job:${id}`, token, 'PX', 100, 'NX'); await replica.get(`job:${id}`);"),
    both("await primary.set(`job:${id}`, me, 'PX', 100, 'NX'); await replica.get(`job:${id}`);"),
    both("await primary.setnx(`seen:${id}`, '1'); await replica.exists(`seen:${id}`);"),
    both(
      'await primary.multi().incr(`calls:${id}`).expire(`calls:${id}`, 60).exec(); await replica.get(`calls:${id}`);',
    ),
    both(`await primary.eval("redis.call('incr', KEYS[1]) redis.call('pexpire', KEYS[1], 100)", 1, \`calls:\${id}\`);
      await replica.get(\`calls:\${id}\`);`),
    both('await replica.pipeline().get(`quota:${id}`).exec();'),
    both('await replica.duplicate().get(`lock:${id}`);'),
    both('await primary.duplicate([], { scaleReads: "slave" }).get(`lock:${id}`);'),
    io(
      `${FACTORY} export const a = connect('slave'), b = connect('master'); export const held = (id) => a.get(\`lock:\${id}\`);`,
    ),
    io(
      `${LIMITER} export const other = new Cluster(nodes); new Limiter(new Cluster(nodes, { scaleReads: 'all' }));`,
    ),
    io(
      `${LIMITER} export const provider = { useFactory: () => new Cluster(nodes, { scaleReads: 'slave' }) };`,
    ),
    io(`const client = new Cluster(nodes, { scaleReads: 'slave' }); const read = (key) => client.get(key);
      export const held = (id) => read(\`lock:\${id}\`); export const name = (id) => read(\`name:\${id}\`);`),
    `import { createCluster } from 'redis'; const cluster = createCluster({ rootNodes, useReplicas: true });
      export const take = (id) => cluster.set(\`task:\${id}\`, randomUUID(), { NX: true, PX: 100 });
      export const held = (id) => cluster.get(\`task:\${id}\`);`,
    `import { GlideClusterClient } from '@valkey/valkey-glide';
      const client = await GlideClusterClient.createClient({ addresses, readFrom: 'preferReplica' });
      export const revoked = (id) => client.get(\`revoked:\${id}\`);`,
  ]),
});

test('goes by how a key is written before its name', () => {
  const code = both(
    'await primary.incr(`auth:${id}`); await primary.expire(`auth:${id}`, 9); await replica.get(`auth:${id}`);',
  );
  expect(lint(code, { rules: [rule] })).toMatchObject([
    {
      message: expect.stringContaining(
        "a quota by the INCR at main.ts:2, through a client with `scaleReads: 'slave'`",
      ),
    },
  ]);
});

test('reports each key that a wrapper is given where it is spelled', () => {
  const code =
    io(`const client = new Cluster(nodes, { scaleReads: 'slave' }); const read = (key) => client.get(key);
    export const held = (id) => read(\`lock:\${id}\`); export const used = (id) => read(\`quota:\${id}\`);`);
  expect(lint(code, { rules: [rule] })).toMatchObject([{ text: '`lock:${id}`' }, { text: '`quota:${id}`' }]);
});
