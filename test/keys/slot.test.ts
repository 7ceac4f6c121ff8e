import { hashTagOf, slotOf } from '../../src/keys/slot.js';

// The slots are those that CLUSTER KEYSLOT gives.
test.each([
  ['', undefined, 0],
  ['a', undefined, 15495],
  ['{a}', 'a', 15495],
  ['{a}{b}', 'a', 15495],
  ['a}{b}', 'b', 3300],
  ['{{a}}', '{a', 10276],
  ['{a', undefined, 10276],
  ['a}', undefined, 5921],
  ['{A}', 'A', 6373],
  ['{ a }', ' a ', 6847],
  ['{é}x', 'é', 10180],
  ['{😀}x', '😀', 2959],
  ['{}', undefined, 15257],
  ['{}{a}', undefined, 13650],
  ['{}a}', undefined, 4370],
  ['{}}', undefined, 14790],
  ['x{}y{a}', undefined, 9172],
  ['\ud83d', undefined, 13381],
])('%j has the tag %j and the slot %i', (key, tag, slot) => {
  expect(hashTagOf(key)).toBe(tag);
  expect(slotOf(key)).toBe(slot);
});
