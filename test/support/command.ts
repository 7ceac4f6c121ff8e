import { PassThrough } from 'node:stream';
import { main } from '../../src/cli/main.js';

/** Runs `redis-cluster-lint` in this process. */
export async function command(cwd: string, ...args: string[]) {
  const written = { stdout: '', stderr: '' };
  const stream = (name: keyof typeof written) =>
    new PassThrough().on('data', (chunk) => (written[name] += chunk));
  const status = await main(args, { cwd, stdout: stream('stdout'), stderr: stream('stderr') });
  await new Promise(setImmediate);
  return { status, ...written };
}
