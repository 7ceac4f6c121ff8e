// Runs in a thread of its own. It writes to the descriptor, because a thread's `process.stderr` goes through
// the main thread, which is busy.
import { writeSync } from 'node:fs';

const STDERR = 2;

setInterval(() => {
  writeSync(STDERR, `\rTracing Redis keys... ${Math.floor(process.uptime())} s`);
}, 1000);
