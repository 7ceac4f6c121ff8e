import fc from 'fast-check';
import { slotOf } from '../../src/keys/slot.js';
import { connectToNode } from './connect.js';

const node = connectToNode();

test('slotOf equals CLUSTER KEYSLOT on 100,000 keys', async () => {
  const unit = fc.oneof(
    fc.constantFrom('{', '}', '{}'),
    fc.constantFrom('a', 'b', ':', ' ', '\0', 'é', '日', '😀', '\ud83d', '\ude00'),
    fc.integer({ min: 0, max: 0x10ffff }).map((point) => String.fromCodePoint(point)),
  );
  const keys = fc.sample(fc.string({ unit, maxLength: 12 }), { seed: 1, numRuns: 100_000 });
  const replies = await node.pipeline(keys.map((key) => ['cluster', 'KEYSLOT', key])).exec();
  expect(keys.filter((key, at) => replies[at][1] !== slotOf(key))).toEqual([]);
});
