/** An exported function with this body. */
export const run = (body: string, parameters = 'id: string') =>
  `export async function run(${parameters}) { ${body} }`;

/** An exported function that reads one key. */
export const get = (key: string, parameters?: string) => run(`return redis.get(${key});`, parameters);

/** Declares `client`, an ioredis Cluster with a `keyPrefix`. */
export const prefixed = (keyPrefix: string, code: string) =>
  `import { Cluster } from 'ioredis'; const client = new Cluster([], { keyPrefix: '${keyPrefix}' }); ${code}`;
