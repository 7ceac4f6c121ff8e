import type { Files } from '../support/folder.js';

export interface ClientSpec {
  /** The package that the code imports, and its version. */
  name: string;
  version: string;
  /** A module that exports the client as `redis`, given more options. */
  source: (options: string) => string;
}

const client = (name: string, version: string, exports: (options: string) => string): ClientSpec => ({
  name,
  version,
  source: (options) => `import * as library from '${name}';
const nodes = JSON.parse(process.env.TEST_CLUSTER_NODES);
${exports(options)}`,
});

const ioredis = (name: string, version: string) =>
  client(name, version, (options) => `export const redis = new library.Cluster(nodes, { ${options} });`);

const connecting = (construction: string) => `export const redis = ${construction};
await redis.connect();`;

// A transaction over two nodes is redirected until the limit, which is low to save time. Version 4 needs a high
// one, because it sends EVAL to any node.
const nodeRedis = (version: string, redirections = 1) =>
  client('redis', version, (options) =>
    connecting(
      `library.createCluster({ rootNodes: nodes.map((socket) => ({ socket })), maxCommandRedirections: ${redirections}, ${options} })`,
    ),
  );

/** The versions are those of test/cluster/package.json. */
export const CLIENTS = {
  'ioredis 6': ioredis('ioredis', '6.2.0'),
  'ioredis 5': ioredis('ioredis', '5.11.1'),
  iovalkey: ioredis('iovalkey', '0.4.0'),
  'node-redis 4': nodeRedis('4.7.1', 100),
  'node-redis 5': nodeRedis('5.12.5'),
  'node-redis 6.0': nodeRedis('6.0.1'),
  'node-redis 6.1': nodeRedis('6.1.0'),
  'node-redis 6.2': nodeRedis('6.2.0'),
  'node-redis 6.4': nodeRedis('6.4.0'),
  glide: client(
    '@valkey/valkey-glide',
    '2.5.3',
    () =>
      `library.Logger.init('off');
export const redis = await library.GlideClusterClient.createClient({ addresses: nodes, requestTimeout: 10_000 });`,
  ),
};

/** Each talks to the first primary alone. */
export const STANDALONE_CLIENTS = {
  ioredis: client(
    'ioredis',
    '6.2.0',
    () => 'export const redis = new library.Redis(nodes[0].port, nodes[0].host);',
  ),
  'node-redis 3': client(
    'redis',
    '3.1.2',
    (options) => `export const redis = library.createClient(nodes[0].port, nodes[0].host, { ${options} });`,
  ),
  'node-redis 6.4': client('redis', '6.4.0', () => connecting('library.createClient({ socket: nodes[0] })')),
};

/** `client.ts`, and the `package.json` that tells its version. */
export const clientFiles = ({ name, version, source }: ClientSpec, options = ''): Files => ({
  'package.json': { name: 'example', private: true, dependencies: { [name]: version } },
  'client.ts': source(options),
});
