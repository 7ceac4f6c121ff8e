// Finds the Lua behind a call: inline, by its SHA, by the name that it was defined under, or in a library.
import path from 'node:path';
import { LIMITS } from '../../limits.js';
import { isClientMethodName, SCRIPT_FOLDERS } from '../../guesses/arguments.js';
import { constantText, fill, placeId, samePlace, type Pattern, type Place } from '../../keys/pattern.js';
import { registeredFunctions } from '../../lua/script.js';
import { isIoredis } from '../../redis/dialects.js';
import {
  ABSENT,
  alternatives,
  argument,
  callBack,
  isNullish,
  item,
  itemsOf,
  literalOf,
  patternsOf,
  readMember,
  stringOf,
  unknown,
  type Call,
  type Item,
  type Native,
  type Tracer,
  type Value,
} from '../../trace/index.js';
import { countedArguments } from '../arguments/counted-arguments.js';
import type { Handle } from '../record/handle.js';
import type { Definition } from '../record/observations.js';
import type { Recorder } from '../record/recorder.js';
import type { Request } from '../arguments/requests.js';
import type { Arguments } from '../arguments/arguments.js';

/** A call of a script by the name that it was defined under. */
export interface ScriptRequest extends Request {
  readonly script: { readonly source?: Pattern };
}

/** The text of a script, also from behind its SHA or a `Script` object, which are computed from it. */
export function sourcesOf(tracer: Tracer, value: Value, place: Place, hops = 0): Pattern[] {
  return alternatives(tracer, value).flatMap((plain) => {
    if (plain.kind === 'unknown')
      return hops < LIMITS.hopsToScript
        ? (plain.from ?? []).flatMap((input) => sourcesOf(tracer, input, place, hops + 1))
        : [];
    if (plain.kind === 'list')
      return plain.items[0] && hops === 0 ? sourcesOf(tracer, plain.items[0].value, place, 1) : [];
    if (plain.kind !== 'text' && plain.kind !== 'constant') return [];
    const patterns = patternsOf(tracer, plain, place).map(({ pattern }) => pattern);
    // A SHA has no blanks, and what it is computed from may be other text than the script.
    return patterns.filter(
      (pattern) =>
        (hops === 0 && /\s/.test(fill(pattern, () => ''))) ||
        /\b(return|redis|server)\b/.test(fill(pattern, () => '')),
    );
  });
}

function define(
  recorder: Recorder,
  call: Call,
  inputs: readonly Value[],
  definitions: readonly Definition[],
): void {
  const suppliers = recorder.suppliersOfValues(inputs);
  recorder.observations.definitions.push({ id: placeId(call.place), suppliers, definitions });
}

/** Scripts with computed names are most often named after the files beside the code that defines them. */
function luaFilesNear({ project }: Recorder, file: string): string[] {
  const folders = SCRIPT_FOLDERS.map((folder) => path.join(path.dirname(file), folder));
  return folders
    .flatMap((folder) => project.listDirectory(folder) ?? [])
    .flatMap((name) => /^\w+(?=.*\.lua$)/.exec(name) ?? []);
}

/** `defineCommand(name, { numberOfKeys, lua })`, and one entry of a `scripts` option. */
export function defineScript(
  recorder: Recorder,
  { builtThrough }: Handle,
  name: Value,
  spec: Value,
  call: Call,
): void {
  const { tracer } = recorder;
  if (!recorder.isObserved || !recorder.definitions.areBeingCollected) return;
  const [count, lua] = [readMember(tracer, spec, 'numberOfKeys'), readMember(tracer, spec, 'lua')];
  const number = literalOf(tracer, count);
  const isDynamic = typeof number === 'string' || alternatives(tracer, count).every(isNullish);
  const [source, other] = sourcesOf(tracer, lua, call.place);
  const definitions = alternatives(tracer, name)
    .flatMap((spelling) => stringOf(tracer, spelling) ?? [])
    .map((text): Definition => ({
      kind: 'script',
      name: text,
      count: typeof number === 'number' ? number : isDynamic ? undefined : 'unknown',
      source: other ? undefined : source,
      place: call.place,
      builtThrough,
    }));
  const isComputed = definitions.length === 0;
  const guessed = isComputed
    ? luaFilesNear(recorder, call.place.file).map((text): Definition => ({
        kind: 'script',
        name: text,
        count: 'unknown',
        place: call.place,
        builtThrough,
      }))
    : [];
  define(recorder, call, source ? [name, count] : [name, count, lua], [...definitions, ...guessed]);
}

/** `FUNCTION LOAD`. */
export function recordLibrary(
  recorder: Recorder,
  { builtThrough }: Handle,
  { args }: Request,
  call: Call,
): void {
  if (!recorder.definitions.areBeingCollected) return;
  const sources = args.flatMap(({ value }) => sourcesOf(recorder.tracer, value, call.place));
  const definitions = sources.flatMap((source) =>
    registeredFunctions(constantText(source) ?? fill(source, () => '0')).map((name): Definition => ({
      kind: 'library',
      name,
      source,
      place: call.place,
      builtThrough,
    })),
  );
  define(recorder, call, sources.length > 0 ? [] : args.map(({ value }) => value), definitions);
}

/** The arguments that a node-redis script's own function makes of a call's. */
function transformedArguments(tracer: Tracer, spec: Value, call: Call): Item[] {
  const pushed: Item[] = [];
  const { context } = tracer;
  const add = (items: readonly Item[]): void => {
    const { when, iterations } = tracer.since(context);
    pushed.push(
      ...items.map((entry) => ({
        ...entry,
        when: [...when, ...entry.when],
        iterations: [...iterations, ...entry.iterations],
        place: call.place,
      })),
    );
  };
  const parser: Native = {
    kind: 'native',
    label: 'parser',
    method: (name, inner) => {
      if (name.endsWith('Length')) add([item(readMember(tracer, argument(tracer, inner, 0), 'length'))]);
      add(inner.args);
      return ABSENT;
    },
  };
  tracer.track(parser);
  const run = (name: string, args: Value[]): Value =>
    callBack(tracer, readMember(tracer, spec, name), args, { ...call, isEager: true });
  const values = call.args.map(({ value }) => value);
  run('parseCommand', [parser, ...values]);
  return pushed.length > 0
    ? pushed
    : itemsOf(tracer, run('transformArguments', values)).map((entry) => ({ ...entry, place: call.place }));
}

function scriptRequest(
  method: string,
  call: Call,
  source: Pattern | undefined,
  parse: () => Arguments,
): ScriptRequest {
  return {
    command: 'evalsha',
    method,
    isRaw: false,
    isPrefixed: true,
    args: call.args,
    isWire: true,
    script: { source },
    parse,
  };
}

/** A call of a script or function that node-redis was given in its options. */
export function configuredScriptRequest(
  tracer: Tracer,
  spec: Value,
  method: string,
  call: Call,
): ScriptRequest {
  const count = literalOf(tracer, readMember(tracer, spec, 'NUMBER_OF_KEYS'));
  const [source] = sourcesOf(tracer, readMember(tracer, spec, 'SCRIPT'), call.place);
  return scriptRequest(method, call, source, () =>
    countedArguments(
      tracer,
      transformedArguments(tracer, spec, call),
      typeof count === 'number' ? { fixed: count } : 0,
    ),
  );
}

/** Whether a client has a script under a name, which then replaces any method of its own of that name. */
export function hasScript(
  { definitions, project }: Recorder,
  handle: Handle,
  method: string,
  call: Place,
): boolean {
  const [construction] = handle.builtThrough;
  return definitions.all('script', method).some(({ builtThrough: [other], place }) => {
    if (construction && other) return samePlace(construction, other);
    return (
      handle.client.library !== undefined &&
      project.packageDirectory(place.file) === project.packageDirectory(call.file)
    );
  });
}

export function namedScriptRequest(
  recorder: Recorder,
  handle: Handle,
  method: string,
  call: Call,
): ScriptRequest | undefined {
  const { tracer, definitions } = recorder;
  const scripts =
    !isIoredis(handle.dialects[0]) && handle.options ? readMember(tracer, handle.options, 'scripts') : ABSENT;
  const [spec] = alternatives(tracer, readMember(tracer, scripts, method));
  if (spec?.kind === 'dictionary') return configuredScriptRequest(tracer, spec, method, call);
  const found =
    definitions.lookUp('script', method, handle, call.place) ??
    definitions.lookUp('script', method.replace(/Buffer$/, ''), handle, call.place);
  const count = found?.count;
  if (found && count !== 'unknown' && (found.source || isIoredis(handle.dialects[0]))) {
    return scriptRequest(method, call, found.source, () =>
      countedArguments(tracer, call.args, count === undefined ? 0 : { fixed: count }),
    );
  }
  const takesKeys =
    call.args.length > 1 ||
    call.args.some(({ value }) => alternatives(tracer, value).some(({ kind }) => kind === 'list'));
  const mayBeScript =
    found !== undefined ||
    (takesKeys &&
      !isClientMethodName(method) &&
      !method.startsWith('ft.') &&
      (handle.client.library !== undefined || /\W/.test(method)));
  return mayBeScript
    ? scriptRequest(method, call, undefined, () => ({ leading: [], others: [] }))
    : undefined;
}

/** GLIDE's `new Script(lua)`. */
export const scriptObject = (call: Call): Value =>
  unknown('digest', 'script', { from: call.args.map(({ value }) => value) });
