import fc from 'fast-check';
import { Derivations } from '../../src/project/derivations.js';
import { Observations } from '../../src/project/observations.js';

function setUp(values: Record<string, number>) {
  const derivations = new Derivations();
  const inputs = new Observations(derivations, (name) => values[name] ?? 0);
  const runs: string[] = [];
  return {
    runs,
    inputs,
    derive: <T>(key: string, compute: () => T) => derivations.derive(key, () => (runs.push(key), compute())),
    set(name: string, value: number) {
      values[name] = value;
      runs.length = 0;
      derivations.advance();
      inputs.askAgain([name]);
    },
  };
}

test('runs again only what read the change', () => {
  const { derive, inputs, set, runs } = setUp({ a: 1, b: 2 });
  const sum = () =>
    derive('sum', () => derive('a', () => inputs.ask('a')) + derive('b', () => inputs.ask('b')));
  expect([sum(), sum(), runs]).toEqual([3, 3, ['sum', 'a', 'b']]);
  set('b', 5);
  expect([sum(), runs]).toEqual([6, ['b', 'sum']]);
});

test.each([
  ['array', (n: number) => [n % 2]],
  ['object', (n: number) => ({ odd: n % 2 })],
])('an equal flat %s stops a change', (_, parity) => {
  const { derive, inputs, set, runs } = setUp({ a: 1 });
  const outer = () => derive('outer', () => new Set([derive('parity', () => parity(inputs.ask('a')))]));
  const before = outer();
  set('a', 3);
  expect(outer()).toBe(before);
  expect(runs).toEqual(['parity']);
});

test('a change that is undone before anyone asks costs nothing', () => {
  const { derive, inputs, set, runs } = setUp({ a: 1 });
  const read = () => derive('a', () => inputs.ask('a'));
  read();
  set('a', 2);
  set('a', 1);
  expect([read(), runs]).toEqual([1, []]);
});

test('an error is never kept, and one that is caught still leaves its dependencies', () => {
  const { derive, inputs, set } = setUp({ a: 0 });
  const inner = () =>
    derive('inner', () => {
      if (inputs.ask('a') === 0) throw new Error('zero');
      return 'fine';
    });
  const outer = () =>
    derive('outer', () => {
      try {
        return inner();
      } catch {
        return 'caught';
      }
    });
  expect(outer()).toBe('caught');
  expect(inner).toThrow('zero');
  set('a', 1);
  expect(outer()).toBe('fine');
  set('a', 0);
  expect(outer()).toBe('caught');
});

test('a reader checks a shared computation with its own closure', () => {
  const { derive, inputs, set } = setUp({ a: 1 });
  const reader = (name: string) =>
    derive(name, () => {
      const captured = inputs.ask('a');
      return derive('shared', () => `${captured}=${inputs.ask('a')}`);
    });
  expect(reader('first')).toBe('1=1');
  set('a', 2);
  expect(reader('second')).toBe('2=2');
  set('a', 1);
  expect(reader('first')).toBe('1=1');
});

test('a computation may reach itself', () => {
  const { derive } = setUp({});
  const count = (n: number): number => derive('count', () => (n === 0 ? 0 : count(n - 1) + 1));
  expect(count(3)).toBe(3);
});

test('drops what is no longer used', () => {
  const { derive, inputs, set } = setUp({});
  for (let edit = 0; edit < 1000; edit++) {
    set('name', edit);
    derive('root', () => {
      const name = `word${inputs.ask('name')}`;
      return derive(name, () => inputs.ask(name));
    });
  }
  expect([...inputs.subjects()].length).toBeLessThan(15);
});

test('always gives what a fresh computation gives', () => {
  const digit = fc.nat(7);
  fc.assert(
    fc.property(fc.array(fc.tuple(digit, digit, digit), { size: 'medium' }), (steps) => {
      const values: Record<string, number> = {};
      const { derive, inputs, set } = setUp(values);
      // Which nodes a node reads depends on its input.
      const step = (n: number, input: number, node: (n: number) => number) =>
        n === 0 ? input : (input + node(input % n) + node(n - 1)) % 3;
      const plain = (n: number): number => step(n, values[n] ?? 0, plain);
      const kept = (n: number): number => derive(`${n}`, () => step(n, inputs.ask(`${n}`), kept));
      for (const [input, value, asked] of steps) {
        set(`${input}`, value);
        expect(kept(asked)).toBe(plain(asked));
      }
    }),
    { seed: 1 },
  );
});
