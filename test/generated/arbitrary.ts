// Random programs. Each shrinks towards the first entry of every table.
import fc from 'fast-check';
import { BUILDERS, ENCODINGS, JOINS, LAYOUTS } from './keys.js';
import { ASSEMBLIES, BRANCHES, CHOICES, CONDITIONS, LIST_CARRIERS, LOOPS, MAPPINGS } from './lists.js';
import { WRAPPERS } from './operations.js';
import { ENTRIES, IDS, MODULES, operationsOf, type Program } from './program.js';
import { CARRIERS, KEY_CARRIERS, LITERALS, TEXT_CARRIERS } from './values.js';

/** Not node-redis 4, which sends EVAL to any node and so can run out of redirections by chance. */
const DRAWN_CLIENTS = ['ioredis 5', 'iovalkey', 'node-redis 5', 'node-redis 6.4'];

const nameIn = (table: object) => fc.constantFrom(...Object.keys(table));

/** `usual`, but for one time in `odds`. */
const mostly = <T>(usual: T, other: fc.Arbitrary<T>, odds: number) =>
  fc.oneof(
    { withCrossShrink: true },
    { arbitrary: fc.constant(usual), weight: odds - 1 },
    { arbitrary: other, weight: 1 },
  );

const someOf = (table: object, odds: number) =>
  mostly([], fc.array(nameIn(table), { minLength: 1, maxLength: 2 }), odds);

const id = fc.constantFrom(...IDS);
const condition = fc.constantFrom(...CONDITIONS);

// Most keys keep the program's shape: only where keys agree can a wrong value show as a false alarm.
const key = fc.record({
  own: fc.record({ layout: mostly(undefined, nameIn(LAYOUTS), 10), id: mostly(undefined, id, 6) }),
  join: mostly('template', nameIn(JOINS), 2),
  literal: mostly('inline', nameIn(LITERALS), 4),
  builders: someOf(BUILDERS, 2),
  idCarriers: someOf(TEXT_CARRIERS, 4),
  keyCarriers: someOf(KEY_CARRIERS, 4),
});

const item = fc.record({
  kind: fc.constantFrom('one', 'one', 'when', 'each'),
  key,
  condition,
  branch: nameIn(BRANCHES),
  loop: nameIn(LOOPS),
  mapping: nameIn(MAPPINGS),
  alternative: mostly(undefined, fc.record({ key, condition, choice: nameIn(CHOICES) }), 6),
});

const operationOf = (client: string, at: number) => {
  const names = Object.keys(operationsOf(client));
  return names[at % names.length];
};

export const programs: fc.Arbitrary<Program> = fc
  .record({
    client: mostly('ioredis 6', fc.constantFrom(...DRAWN_CLIENTS), 2),
    keyPrefix: mostly('', fc.constantFrom('app:', 'app:', '{app}:'), 5),
    operation: fc.nat(999),
    layout: mostly('tagged', nameIn(LAYOUTS), 2),
    id,
    encoding: mostly('none', nameIn(ENCODINGS), 8),
    items: fc.array(item, { minLength: 2, maxLength: 3 }),
    assembly: nameIn(ASSEMBLIES),
    listCarriers: someOf(LIST_CARRIERS, 2),
    clientCarriers: someOf(CARRIERS, 8),
    wrappers: someOf(WRAPPERS, 3),
    entry: nameIn(ENTRIES),
    modules: nameIn(MODULES),
  })
  .map((program) => ({ ...program, operation: operationOf(program.client, program.operation) }));

export const samplePrograms = (count: number, seed: number): Program[] =>
  fc.sample(programs, { seed, numRuns: count, unbiased: true });
