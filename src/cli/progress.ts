import type { Terminal } from './terminal.js';

/** Shows that long work is going on, when a person is watching. */
export async function withProgress<T>({ stderr }: Terminal, work: () => T | Promise<T>): Promise<T> {
  if (!stderr.isTTY || process.env.TERM === 'dumb') return work();
  // The analysis is synchronous, so only another thread can draw while it runs.
  const { Worker } = await import('node:worker_threads');
  const ticker = new Worker(new URL('progress-ticker.js', import.meta.url));
  try {
    return await work();
  } finally {
    await ticker.terminate();
    stderr.write('\r\x1b[K');
  }
}
