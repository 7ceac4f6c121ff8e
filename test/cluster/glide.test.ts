import { CLIENTS } from '../generated/clients.js';
import { testKeyPairs } from './snippet.js';

describe('GLIDE', () => {
  testKeyPairs(
    CLIENTS.glide,
    `redis.mget([X, Y])
     redis.mset({ [X]: 'c', [Y]: 'd' })
     redis.mset([{ key: X, value: 'c' }, { key: Y, value: 'd' }])
     redis.del([X, Y])
     redis.unlink([X, Y])
     redis.exists([X, Y])
     redis.touch([X, Y])
     redis.watch([X, Y]).then(() => redis.unwatch())
     redis.customCommand(['MGET', X, Y])
     redis.exec(new library.ClusterBatch(false).get(X).get(Y), true)
     redis.exec(new library.ClusterBatch().get(X).get(Y), true)
     redis.exec(new library.ClusterBatch(false).mget([X, Y]), true)`,
    'works',
  );

  testKeyPairs(
    CLIENTS.glide,
    `redis.msetnx({ [X]: 'c', [Y]: 'd' })
     redis.msetnx([{ key: X, value: 'c' }, { key: Y, value: 'd' }])
     redis.rename(X, Y)
     redis.copy(X, Y)
     redis.smove(X, Y, 'c')
     redis.lmove(X, Y, 'LEFT', 'RIGHT')
     redis.lcsLen(X, Y)
     redis.zrangeStore(X, Y, { start: 0, end: 1 })
     redis.sortStore(X, Y)
     redis.sunion([X, Y])
     redis.zdiffWithScores([X, Y])
     redis.zunionWithScores([[X, 1], [Y, 2]])
     redis.zinterstore(X, [[Y, 1]])
     redis.pfmerge(X, [Y])
     redis.blpop([X, Y], 0.01)
     redis.blmpop([X, Y], 'LEFT', 0.01)
     redis.bitop('AND', X, [Y])
     redis.xread({ [X]: '0', [Y]: '0' })
     redis.xread([{ key: X, value: '0' }, { key: Y, value: '0' }])
     redis.xreadgroup('c', 'd', { [X]: '>', [Y]: '>' })
     redis.invokeScript(new library.Script('return 1'), { keys: [X, Y], args: ['c'] })
     await redis.functionLoad("#!lua name=own\\nredis.register_function('one', function() return 1 end)", { replace: true }); return redis.fcall('one', [X, Y], [])
     redis.customCommand(['SUNION', X, Y])
     redis.exec(new library.ClusterBatch(true).get(X).get(Y), true)
     redis.exec(new library.ClusterBatch(true).mget([X, Y]), true)
     redis.exec(new library.ClusterBatch(true).customCommand(['GET', X]).get(Y), true)
     redis.exec(new library.ClusterTransaction().get(X).get(Y), true)
     redis.exec(new library.ClusterBatch(false).sunion([X, Y]), true)`,
  );
});
