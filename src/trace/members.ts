import { callValue, bareCall, methodOf } from './calls.js';
import { fieldType, staticsOf } from './classes.js';
import { branch, distribute, transform } from './force.js';
import { append, blur, truncate, elementOf, expand, itemsOf, lengthOf, readIndex, settle } from './lists.js';
import { LIMITS } from './limits.js';
import { equals, isNullishValue } from './operators.js';
import { openMember } from './shared-state.js';
import { literalOf } from './text.js';
import type { Tracer } from './tracer.js';
import { declaresMember, memberTyped, withType } from './types.js';
import { ABSENT, ALWAYS, choose, coinToss, constant, FALSE, guarded, isCertain, item } from './values.js';
import { negate, NEVER, peek, TRUE, unknown, within } from './values.js';
import type {
  Dictionary,
  Entry,
  List,
  Native,
  Plain,
  Presence,
  Repetition,
  Unknown,
  Value,
} from './values.js';

export type Key = string | Value;

function simplify(key: Key): Key {
  const value = typeof key === 'string' ? undefined : peek(key);
  return value?.kind === 'constant' ? String(value.value) : key;
}

const asValue = (key: Key): Value => (typeof key === 'string' ? constant(key) : key);

/** Sets a property of an object that is being made. */
export function define(object: Dictionary, key: Key, value: Value, isGetter?: boolean): void {
  const name = typeof key === 'string' || key.kind !== 'constant' ? key : String(key.value);
  object.entries.push({ when: ALWAYS.when, rounds: ALWAYS.rounds, key: name, value, isGetter });
}

export function recordOf(tracer: Tracer, members: Readonly<Record<string, Value>>): Dictionary {
  const object = tracer.dictionary();
  for (const [name, value] of Object.entries(members)) define(object, name, value);
  return object;
}

/** `Object.assign(target, source)`. */
export function copyInto(tracer: Tracer, target: Dictionary, source: Value): void {
  if (!tracer.mayWrite(target.born, target)) return;
  const current = peek(source);
  const snapshot = current.kind === 'dictionary' ? { ...current, entries: [...current.entries] } : source;
  target.entries.push({ ...tracer.since(target.born), value: snapshot });
}

/** A list that was filled under one key of an object holds the values of every round with that key. */
function regroup(tracer: Tracer, value: Value, rounds: readonly Repetition[], groupedBy: Value): Value {
  const presence = { when: [], rounds: rounds.map(({ loops }) => ({ loops, groupedBy })) };
  return transform(tracer, value, (plain) => {
    if (plain.kind === 'list')
      return { ...plain, items: plain.items.map((entry) => within(presence, entry)) };
    if (plain.kind !== 'dictionary' || plain.builtBy) return plain;
    const inner = (entry: Entry): Entry => ({
      ...entry,
      value: regroup(tracer, entry.value, rounds, groupedBy),
    });
    return { ...plain, entries: plain.entries.map(inner) };
  });
}

const pastRounds = (tracer: Tracer, { rounds }: Presence): Repetition[] =>
  rounds.filter((round) => !tracer.moment.rounds.includes(round));

/** Whether two keys name one property, and the value that the entry then gives. */
function matchEntry(tracer: Tracer, entry: Entry, stored: Value, wanted: Value): [Value, Value] {
  const rounds = pastRounds(tracer, entry);
  const [a, b] = [literalOf(tracer, stored), literalOf(tracer, wanted)];
  if (a !== undefined && b !== undefined) return [String(a) === String(b) ? TRUE : FALSE, entry.value];
  if (a !== undefined) return [equals(tracer, wanted, constant(a)), entry.value];
  const value = rounds.length > 0 ? regroup(tracer, entry.value, rounds, stored) : entry.value;
  if (tracer.identities.of(stored) === tracer.identities.of(wanted)) return [TRUE, value];
  const loops = rounds.flatMap((round) => round.loops);
  const isHit = unknown('input', 'key', { via: 'found', from: [stored, wanted], isUncertain: true });
  return [isHit, peek(value).kind === 'list' ? value : settle(tracer, value, loops, wanted)];
}

function fromSpread(tracer: Tracer, source: Value, key: Key, receiver: Value, earlier: () => Value): Value {
  const fallback = tracer.lazy(earlier);
  return transform(tracer, source, (plain) => {
    if (plain.kind === 'dictionary')
      return lookUp(tracer, plain, key, receiver, plain.entries.length, earlier);
    if (plain.kind !== 'unknown' && plain.kind !== 'native') return earlier();
    if (plain.kind === 'unknown' && typeof key === 'string' && declaresMember(plain, key) === false)
      return earlier();
    const member = readMember(tracer, plain, key);
    return transform(tracer, fallback, (other) =>
      other === ABSENT ? member : choose(isNullishValue(tracer, member), other, member),
    );
  });
}

/** Reads a key from the first `count` writes to an object, latest first. */
function lookUp(
  tracer: Tracer,
  object: Dictionary,
  key: Key,
  receiver: Value,
  count: number,
  missing: () => Value,
): Value {
  let index = count - 1;
  if (typeof key === 'string') {
    for (let other = object.entries[index]?.key; typeof other === 'string' && other !== key;)
      other = object.entries[--index]?.key;
  }
  const entry = object.entries[index];
  if (!entry) return missing();
  tracer.enter();
  let before: Value | undefined;
  const earlier = (): Value => (before ??= lookUp(tracer, object, key, receiver, index, missing));
  const unless = (value: Value): Value =>
    entry.when.length === 0 ? value : guarded(entry.when, value, earlier());
  const { key: stored } = entry;
  if (stored === undefined)
    return tracer.leave(unless(fromSpread(tracer, entry.value, key, receiver, earlier)));
  if (stored === key && typeof key === 'string') {
    const loops = pastRounds(tracer, entry).flatMap((round) => round.loops);
    const value = entry.isGetter
      ? tracer.lazy(() => callValue(tracer, entry.value, { ...bareCall(tracer, entry.value, []), receiver }))
      : settle(tracer, entry.value, loops, constant('last'));
    return tracer.leave(unless(value));
  }
  const compare = (): Value => {
    const [isHit, value] = matchEntry(tracer, entry, asValue(stored), asValue(key));
    return branch(
      tracer,
      isHit,
      () => unless(value),
      () => tracer.lazy(earlier),
    );
  };
  return tracer.leave(tracer.lazy(compare));
}

/** Reads an object's own property, or a map's entry. */
export const readOwn = (
  tracer: Tracer,
  object: Dictionary,
  key: Key,
  missing: () => Value = () => ABSENT,
): Value => lookUp(tracer, object, simplify(key), object, object.entries.length, missing);

function readInherited(
  tracer: Tracer,
  holder: Dictionary,
  key: Key,
  receiver: Value,
  missing: () => Value,
): Value {
  return lookUp(tracer, holder, key, receiver, holder.entries.length, () => {
    if (!holder.prototype) return missing();
    return transform(tracer, holder.prototype, (parent) => {
      const next = parent.kind === 'closure' ? staticsOf(tracer, parent) : parent;
      if (next.kind !== 'dictionary') return missing();
      tracer.enter();
      return tracer.leave(readInherited(tracer, next, key, receiver, missing));
    });
  });
}

function readDictionary(tracer: Tracer, object: Dictionary, key: Key, receiver: Value = object): Value {
  if (object.isMap) return unknown('number', 'size', { isFresh: true });
  const missing = (): Value => {
    const fallback = object.base ?? object.rest;
    return fallback ? readMember(tracer, fallback, key) : ABSENT;
  };
  const read = (): Value => readInherited(tracer, object, key, receiver, missing);
  if (typeof key !== 'string') return read();
  openMember(tracer, object, key, read);
  return withType(tracer, read(), object.builtBy && fieldType(tracer, object.builtBy, key));
}

/** Where the properties go that code writes to a value which we did not make. */
const overlayOf = (tracer: Tracer, value: Unknown | Native): Dictionary =>
  tracer.once(overlayOf, value, () =>
    tracer.at({ ...tracer.moment, path: [], rounds: [], isShared: true }, () => tracer.dictionary()),
  );

export const writtenMember = (
  tracer: Tracer,
  value: Unknown | Native,
  key: Key,
  missing: () => Value,
): Value => readOwn(tracer, overlayOf(tracer, value), key, missing);

function memberOfUnknown(tracer: Tracer, owner: Unknown, name: string): Value {
  const { origin, reason, packageName, isUncertain, isAmbient, isUnnamed } = owner;
  const label =
    /^[\w$#]+$/.test(name) && !/^\d/.test(name) ? `${owner.label}.${name}` : `${owner.label}[${name}]`;
  if (name === 'length')
    return unknown('number', label, { via: name, from: [owner], lengthOf: owner, assumed: owner.assumed });
  const traits = { via: name, owner, reason, packageName, isUncertain, isAmbient, isUnnamed };
  const member = memberTyped(tracer, owner, name, unknown(origin, label, traits));
  return tracer.host.knowsName(name) ? tracer.host.reinterpret(label, member) : member;
}

function readUnknown(tracer: Tracer, owner: Unknown, key: Key): Value {
  return writtenMember(tracer, owner, key, () => {
    if (typeof key === 'string') {
      const member =
        (owner.members ??= new Map<string, Value>()).get(key) ?? memberOfUnknown(tracer, owner, key);
      owner.members.set(key, member);
      return member;
    }
    return transform(tracer, key, (plain) => {
      const name = literalOf(tracer, plain);
      if (name !== undefined) return readUnknown(tracer, owner, String(name));
      const { origin, reason, isAmbient, isUncertain } = owner;
      return unknown(origin, `${owner.label}[i]`, {
        via: '[]',
        owner,
        from: [plain],
        reason,
        isAmbient,
        isUncertain,
        isUnnamed: true,
      });
    });
  });
}

function readPlain(tracer: Tracer, object: Plain, key: Key): Value {
  switch (object.kind) {
    case 'dictionary':
      return readDictionary(tracer, object, key);
    case 'closure':
      return readDictionary(tracer, staticsOf(tracer, object), key, object);
    case 'unknown':
      return readUnknown(tracer, object, key);
    case 'list':
      if (key === 'length' || key === 'size') return lengthOf(tracer, object);
      return typeof key === 'string' && !/^\d+$/.test(key)
        ? methodOf(tracer, object, key)
        : readIndex(tracer, object, asValue(key));
    case 'native':
      if (typeof key !== 'string')
        return transform(tracer, key, (name) => readPlain(tracer, object, String(literalOf(tracer, name))));
      return writtenMember(tracer, object, key, () => object.member?.(key) ?? methodOf(tracer, object, key));
    default: {
      if (object.kind === 'constant' && object.value == null) return NEVER;
      if (key !== 'length') return unknown('cut', 'character', { via: '[]', from: [object, asValue(key)] });
      const literal = literalOf(tracer, object);
      return typeof literal === 'string'
        ? constant(literal.length)
        : unknown('number', 'length', { from: [object] });
    }
  }
}

export function readMember(tracer: Tracer, object: Value, key: Key): Value {
  const simple = simplify(key);
  return transform(tracer, object, (plain) => readPlain(tracer, plain, simple));
}

export function writeEntry(
  tracer: Tracer,
  object: Dictionary,
  rawKey: Key,
  value: Value,
  isGetter?: boolean,
): void {
  const key = simplify(rawKey);
  const { rehearsal } = tracer.moment;
  const presence = tracer.since(object.born);
  const isRehearsed = rehearsal?.target === object && rehearsal.name === key;
  if (isRehearsed) rehearsal.written.push(item(value, presence));
  if (isRehearsed || tracer.mayWrite(object.born, object))
    object.entries.push({ ...presence, key, value, isGetter });
}

function writeIndex(tracer: Tracer, list: List, key: Key, value: Value): void {
  if (key === 'length') {
    (literalOf(tracer, value) === 0 ? truncate : blur)(tracer, list);
    return;
  }
  const index = typeof key === 'string' ? Number(key) : NaN;
  const old = list.items[index];
  const presence = tracer.since(list.born);
  if (old && list.items.slice(0, index + 1).every(isCertain) && presence.rounds.length === 0) {
    if (tracer.mayWrite(list.born, list))
      list.items[index] = { ...old, value: guarded(presence.when, value, old.value) };
  } else {
    if (typeof key !== 'string' || old) blur(tracer, list);
    append(tracer, list, [item(value)]);
  }
}

/** The key under which a property's setter is kept, which no property has. */
export const setterOf = (name: string): string => `\0${name}`;

function findSetter(object: Dictionary, key: string, depth = 0): Value | undefined {
  const parent = object.prototype && peek(object.prototype);
  const own = object.entries.find((entry) => entry.key === key)?.value;
  return (
    own ??
    (parent?.kind === 'dictionary' && depth < LIMITS.callDepth
      ? findSetter(parent, key, depth + 1)
      : undefined)
  );
}

export function writeMember(
  tracer: Tracer,
  object: Value,
  rawKey: Key,
  value: Value,
  isGetter?: boolean,
): void {
  const key = simplify(rawKey);
  distribute(tracer, object, (plain) => {
    if (plain.kind === 'list') writeIndex(tracer, plain, key, value);
    const setter =
      plain.kind === 'dictionary' && typeof key === 'string' ? findSetter(plain, setterOf(key)) : undefined;
    if (setter)
      return callValue(tracer, setter, {
        ...bareCall(tracer, setter, [value]),
        receiver: plain,
        isUrgent: true,
      });
    const target = writable(tracer, plain);
    if (target && typeof key === 'string')
      openMember(tracer, target, key, () => readOwn(tracer, target, key));
    if (target) writeEntry(tracer, target, key, value, isGetter);
    return ABSENT;
  });
}

/** The object that holds a value's properties. */
export function writable(tracer: Tracer, value: Plain): Dictionary | undefined {
  if (value.kind === 'closure') return staticsOf(tracer, value);
  if (value.kind === 'unknown' || value.kind === 'native') return overlayOf(tracer, value);
  return value.kind === 'dictionary' ? value : undefined;
}

/** `key in object`. */
export function hasMember(tracer: Tracer, object: Value, key: Value): Value {
  return transform(tracer, object, (plain) => {
    const name = simplify(key);
    if (typeof name !== 'string') return coinToss('in');
    if (plain.kind === 'native') return plain.member?.(name) === ABSENT ? FALSE : TRUE;
    const isSet = negate(isNullishValue(tracer, readPlain(tracer, plain, name)));
    if (plain.kind !== 'unknown' || tracer.host.knowsName(name)) return isSet;
    const declared = declaresMember(plain, name);
    if (declared !== undefined) return constant(declared);
    return unknown('input', `'${name}' in ${plain.label}`, {
      via: `has ${name}`,
      from: [plain],
      isUncertain: true,
    });
  });
}

export interface Property extends Presence {
  readonly key: Value;
  readonly value: Value;
}

function propertiesOf(tracer: Tracer, object: Dictionary): Property[] {
  const names = new Set<string>();
  return object.entries.flatMap((entry): Property[] => {
    if (entry.key === undefined) return entriesOf(tracer, entry.value).map((inner) => within(entry, inner));
    if (typeof entry.key === 'string') {
      if (names.has(entry.key) || entry.key.startsWith(setterOf(''))) return [];
      names.add(entry.key);
      return [
        { when: entry.when, rounds: [], key: constant(entry.key), value: readOwn(tracer, object, entry.key) },
      ];
    }
    const value =
      entry.rounds.length > 0 ? regroup(tracer, entry.value, entry.rounds, entry.key) : entry.value;
    // Copies, to tell a later pass over the entries from the loop that wrote them.
    return [{ when: entry.when, rounds: entry.rounds.map((round) => ({ ...round })), key: entry.key, value }];
  });
}

/** The properties of an object, or the entries of a map. */
export function entriesOf(tracer: Tracer, object: Value): Property[] {
  const properties = new Map<Value, Value>();
  const carry = (property: Property): ReturnType<typeof item> => {
    const carrier = tracer.lazy(() => property.key);
    properties.set(carrier, property.value);
    return item(carrier, property);
  };
  const items = expand(tracer, object, (plain) => {
    if (plain.kind === 'dictionary') return propertiesOf(tracer, plain).map(carry);
    if (plain.kind === 'list')
      return itemsOf(tracer, plain).map((entry, index) => carry({ ...entry, key: indexOf(entry, index) }));
    if (plain.kind !== 'unknown') return [];
    const names = tracer.once(entriesOf, plain, () =>
      unknown(plain.origin, `Object.keys(${plain.label})`, {
        via: 'keys',
        from: [plain],
        reason: plain.reason,
      }),
    );
    const name = elementOf(tracer, names);
    return [carry({ ...name, key: name.value, value: readMember(tracer, plain, name.value) })];
  });
  return items.map(({ value, when, rounds }) => ({
    key: value,
    value: properties.get(value) ?? value,
    when,
    rounds,
  }));
}

/** The index that goes with an item. */
export function indexOf({ rounds }: Presence, position: number): Value {
  const loops = rounds.flatMap((round) => round.loops);
  return loops.length === 0
    ? constant(position)
    : unknown('number', 'index', { via: `index ${loops.join()} ${position}`, loops, isUnnamed: true });
}
