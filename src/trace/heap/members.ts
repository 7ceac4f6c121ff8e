// Reads and writes the members of a value of any kind.
import { isIdName } from '../../guesses/keys.js';
import type { Place } from '../../keys/pattern.js';
import { fieldType } from '../types/field-types.js';
import { PairCache } from '../values/cache.js';
import { bareCall } from '../values/call.js';
import { resolve } from '../values/deferred.js';
import { holdIn, type UnfollowedCall } from '../values/exposures.js';
import { distribute, given, transform } from '../values/force.js';
import { LIMITS } from '../../limits.js';
import { loopsOf } from '../values/iterations.js';
import { isNullishValue } from '../values/nullish.js';
import { isBefore, timeOfWrite } from '../values/time.js';
import { catchUp, revised } from './barriers.js';
import { joinList } from './joining.js';
import { caughtUp, listNow } from './list-versions.js';
import { writeIndex } from './list-writes.js';
import { lengthOf, readIndex } from './lists.js';
import {
  asValue,
  isSetterKey,
  overlayOf,
  readInherited,
  readOwn,
  setterOf,
  simplify,
  writtenMember,
} from './lookup.js';
import { whenOverwritten } from './overwrites.js';
import { literalOf } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import { declaresMember, withType } from '../types/types.js';
import { readUnknown } from './unknown-members.js';
import {
  entryOf,
  ABSENT,
  ALWAYS,
  choose,
  constant,
  FALSE,
  freshBoolean,
  isNullish,
  item,
  negate,
  NEVER,
  peek,
  TRUE,
  unknown,
  unseen,
  type Dictionary,
  type Entry,
  type Key,
  type List,
  type Native,
  type Plain,
  type Value,
} from '../values/values.js';

/** Sets a property of an object that is being made. */
export function define(object: Dictionary, key: Key, value: Value, isGetter?: boolean): void {
  const name = typeof key === 'string' || key.kind !== 'constant' ? key : String(key.value);
  if (typeof name === 'string' && isSetterKey(name)) object.hasSetters = true;
  object.entries.push(entryOf(name, value, ALWAYS, isGetter));
}

export function recordOf(tracer: Tracer, members: Readonly<Record<string, Value>>): Dictionary {
  const object = tracer.dictionary();
  for (const [name, value] of Object.entries(members)) define(object, name, value);
  return object;
}

/** Adds a write to an object's log. That of a deferred call goes before those that follow it in the program. */
function log(tracer: Tracer, object: Dictionary, write: Entry): void {
  const time = (write.time = timeOfWrite(tracer));
  const { entries } = object;
  const position = time?.within ? entries.findIndex((other) => other.time && isBefore(time, other.time)) : -1;
  // A look-up that is under way keeps the log that it started in.
  if (position >= 0) object.entries = entries.toSpliced(position, 0, write);
  else entries.push(write);
}

/** In `...(a && b && { … })` a false operand adds nothing. */
function withoutFalseSides(source: Value): Value {
  const value = peek(source);
  return value.kind === 'choice' && value.no === value.test
    ? choose(value.test, withoutFalseSides(value.yes), ABSENT)
    : value;
}

/** `Object.assign(target, source)`. */
export function copyInto(tracer: Tracer, target: Dictionary, source: Value): void {
  if (!tracer.mayWrite(target.born, target)) return;
  const current = withoutFalseSides(source);
  if (current.kind === 'dictionary') catchUp(tracer, current);
  const snapshot =
    current.kind === 'dictionary'
      ? { ...current, entries: [...current.entries], exposures: undefined, heldBy: undefined }
      : current;
  log(tracer, target, entryOf(undefined, snapshot, tracer.since(target.born)));
}

const REVISIONS = new PairCache<UnfollowedCall, Value, Value>();

/** Text is in doubt only where the function under analysis reads an object that it has itself made and handed out. */
function afterUnseenCall(
  tracer: Tracer,
  { born }: Dictionary,
  stored: Value,
  { label }: UnfollowedCall,
): Value {
  const isOwn = born.frame.isObserved && born.frame === tracer.context.frame;
  const isText = (plain: Plain): boolean =>
    plain.kind === 'text' || (plain.kind === 'constant' && typeof plain.value === 'string');
  return transform(tracer, revised(tracer, stored), (plain) =>
    isOwn && isText(plain) ? unseen('value', `\`${label}\` may have changed it`) : plain,
  );
}

function readDictionary(tracer: Tracer, object: Dictionary, key: Key, receiver: Value = object): Value {
  if (key === 'constructor' && object.builtBy) return object.builtBy;
  if (object.isMap) return unknown('number', 'size', { isFresh: true });
  const name = typeof key === 'string' ? key : undefined;
  const lastUnseen = catchUp(tracer, object, name).at(-1);
  const missing = (): Value => {
    // A database driver writes the id that it makes into the record.
    if (lastUnseen && typeof key === 'string' && isIdName(key))
      object.rest ??= unknown('call', 'record', { isFresh: true, isUnnamed: true });
    const fallback = object.base ?? object.rest;
    return fallback ? readMember(tracer, fallback, key) : ABSENT;
  };
  const read = (): Value => readInherited(tracer, object, key, receiver, missing);
  if (name !== undefined) tracer.semantics.openMember(tracer, object, name, read);
  const stored = read();
  holdIn(stored, { owner: object, key: name });
  const value = lastUnseen
    ? REVISIONS.get(tracer, lastUnseen, peek(stored), () =>
        afterUnseenCall(tracer, object, stored, lastUnseen),
      )
    : stored;
  return withType(
    tracer,
    value,
    object.builtBy && name !== undefined ? fieldType(tracer, object.builtBy, name) : undefined,
  );
}

function readPlain(tracer: Tracer, object: Plain, key: Key): Value {
  switch (object.kind) {
    case 'dictionary':
      return readDictionary(tracer, object, key);
    case 'closure':
      return key === 'name' && object.node.id
        ? readOwn(tracer, tracer.semantics.staticsOf(tracer, object), key, () =>
            constant(object.node.id?.name),
          )
        : readDictionary(tracer, tracer.semantics.staticsOf(tracer, object), key, object);
    case 'unknown':
      return readUnknown(tracer, object, key);
    case 'list':
      if (key === 'length' || key === 'size') return lengthOf(tracer, listNow(tracer, object));
      return typeof key === 'string' && !/^\d+$/.test(key)
        ? methodOf(tracer, object, key)
        : readIndex(tracer, listNow(tracer, object), asValue(key));
    case 'native':
      if (typeof key !== 'string')
        return transform(tracer, key, (name) => readPlain(tracer, object, String(literalOf(tracer, name))));
      return writtenMember(tracer, object, key, () => object.member?.(key) ?? methodOf(tracer, object, key));
    default: {
      if (isNullish(object)) return NEVER;
      const literal = literalOf(tracer, object);
      if (typeof literal === 'string' && typeof key === 'string' && /^\d+$/.test(key))
        return constant(literal[Number(key)]);
      if (key !== 'length') return unknown('cut', 'character', { via: '[]', from: [object, asValue(key)] });
      return typeof literal === 'string'
        ? constant(literal.length)
        : unknown('number', 'length', { from: [object] });
    }
  }
}

export function readMember(tracer: Tracer, object: Value, key: Key): Value {
  const simple = simplify(key);
  const [owner, value] = [
    peek(object),
    transform(tracer, object, (plain) => readPlain(tracer, plain, simple)),
  ];
  if (owner.kind === 'lazy') holdIn(value, { owner, key: typeof simple === 'string' ? simple : undefined });
  return value;
}

/** The record stands for many, and the others keep what they had. */
export function writeToOneOfMany(tracer: Tracer, record: Dictionary, key: string): void {
  const loops = [...loopsOf(record.born), ...tracer.identities.loopsOf(record)];
  const isThisOne = freshBoolean(`which record gets \`${key}\``, { isUncertain: true, loops });
  tracer.under(given(isThisOne, true), () => {
    writeEntry(tracer, record, key, unseen(key, 'it is written to one of many records'));
  });
}

export function writeEntry(
  tracer: Tracer,
  object: Dictionary,
  rawKey: Key,
  value: Value,
  isGetter?: boolean,
): void {
  const key = simplify(rawKey);
  const { speculation } = tracer.context;
  const isField = typeof key === 'string' && !object.isMap;
  if (object.viewOf && isField) writeToOneOfMany(tracer, object.viewOf, key);
  const pathCondition = isField ? whenOverwritten(tracer, object.born) : tracer.since(object.born);
  const isSpeculative = speculation?.target === object && speculation.name === key;
  if (isSpeculative) speculation.written.push(item(value, pathCondition));
  if (isSpeculative || tracer.mayWrite(object.born, object))
    log(tracer, object, entryOf(key, value, pathCondition, isGetter));
}

/** `delete object[key]`, and `map.delete(key)`. */
export function removeEntry(tracer: Tracer, object: Dictionary, key: Key): void {
  if (tracer.mayWrite(object.born, object))
    log(tracer, object, { ...entryOf(simplify(key), ABSENT, tracer.since(object.born)), isRemoval: true });
}

function findSetter(object: Dictionary, key: string, depth = 0): Value | undefined {
  const parent = object.prototype && peek(object.prototype);
  const own = object.hasSetters ? object.entries.find((entry) => entry.key === key)?.value : undefined;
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
    if (plain.kind === 'list') writeIndex(tracer, caughtUp(tracer, plain), key, value);
    const setter =
      plain.kind === 'dictionary' && typeof key === 'string' ? findSetter(plain, setterOf(key)) : undefined;
    if (setter)
      return tracer.semantics.call(tracer, setter, {
        ...bareCall(tracer, setter, [value]),
        receiver: plain,
        isEager: true,
      });
    const target = writable(tracer, plain);
    if (target && typeof key === 'string')
      tracer.semantics.openMember(tracer, target, key, () => readOwn(tracer, target, key));
    if (target) writeEntry(tracer, target, key, value, isGetter);
    return ABSENT;
  });
}

/** The object that holds a value's properties. */
export function writable(tracer: Tracer, value: Plain): Dictionary | undefined {
  if (value.kind === 'closure') return tracer.semantics.staticsOf(tracer, value);
  if (value.kind === 'unknown' || value.kind === 'native') return overlayOf(tracer, value);
  return value.kind === 'dictionary' ? value : undefined;
}

/** `key in object`. */
export function hasMember(tracer: Tracer, object: Value, key: Value): Value {
  return transform(tracer, object, (plain) => {
    const name = simplify(key);
    if (isNullish(plain)) return NEVER;
    if (typeof name !== 'string') return freshBoolean('in');
    if (plain.kind === 'native') return plain.member?.(name) === ABSENT ? FALSE : TRUE;
    const isSet = negate(isNullishValue(tracer, readPlain(tracer, plain, name)));
    if (plain.kind !== 'unknown' || plain.origin === 'environment' || tracer.host.knowsName(name))
      return isSet;
    const declared = declaresMember(plain, name);
    if (declared !== undefined) return constant(declared);
    return unknown('input', `'${name}' in ${plain.label}`, {
      via: `has ${name}`,
      from: [plain],
      isUncertain: true,
    });
  });
}

/** What a list or an object turns into where text is wanted. */
export function toPrimitive(tracer: Tracer, value: List | Dictionary, place: Place): Value {
  if (value.kind === 'list') return joinList(tracer, value, constant(','), place);
  const method = resolve(tracer, readMember(tracer, value, 'toString'));
  if (method.kind !== 'closure') return value.rest ?? constant('[object Object]');
  return tracer.semantics.call(tracer, method, { ...bareCall(tracer, method, []), receiver: value });
}

/** A method as a value, which remembers its object. */
export const methodOf = (tracer: Tracer, object: Plain, name: string): Native => ({
  kind: 'native',
  label: name,
  call: (call) => {
    const receiver = object.kind === 'list' ? (call.receiver ?? object) : object;
    return distribute(tracer, receiver, (plain) => tracer.semantics.callMethod(tracer, plain, name, call));
  },
});
