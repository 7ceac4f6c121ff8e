// Clients that are not seen being built: typed, configured, or known by the methods that are called on them.
import { show } from '../keys/pattern.js';
import { lastName, wordsOf } from '../keys/words.js';
import {
  BATCH_TYPE,
  CLIENT_PACKAGES,
  CLIENT_TYPE,
  isIoredis,
  NEVER_CLUSTER,
  releaseOf,
} from '../redis/dialects.js';
import type { Dialect, Library } from '../redis/dialects.js';
import { isMultiKey } from '../redis/commands.js';
import { commandOf, RAW_METHODS } from '../redis/methods.js';
import type { Project } from '../project/project.js';
import { argument, type Call } from '../trace/calls.js';
import type { SourceModule } from '../trace/loader.js';
import { alternatives } from '../trace/force.js';
import type { Tracer } from '../trace/tracer.js';
import { nameOf, sourceOf, unwrap } from '../trace/syntax/nodes.js';
import { isCertain, peek, type Unknown, type Value } from '../trace/values.js';
import { callOnClient, clientValue } from './clients.js';
import type { Handle } from './handle.js';
import type { Client } from './model.js';
import type { Definition } from './observations.js';
import { unknownReceiver } from './reasons.js';
import type { Recorder } from './recorder.js';
import { sourcesOf } from './scripts.js';
import {
  evidenceOfName,
  isUsedAsRedis,
  isNamedLikeRedis,
  methodsByReceiver,
  REDIS_WORDS,
  MAY_BE_CLIENT,
} from './clues.js';

export function dialectOf(project: Project, packageName: string, file: string): Dialect | undefined {
  const library = Object.hasOwn(CLIENT_PACKAGES, packageName) ? CLIENT_PACKAGES[packageName] : undefined;
  return library && { library, version: releaseOf(packageName, project.versionOf(packageName, file)) };
}

const isNamedLikeNode = (label: string): boolean => /node|master|primary|shard/i.test(lastName(label));

function injected(
  holder: Unknown,
  file: string,
  dialects: Handle['dialects'],
  client: Pick<Client, 'mode' | 'evidence'> & Partial<Client>,
): Handle {
  const mode =
    client.mode !== 'cluster' && isNamedLikeNode(holder.label) && !/node.?redis/i.test(holder.label)
      ? 'node'
      : client.mode;
  const place = { file, start: 0, end: 0 };
  return {
    client: {
      id: `${file} ${holder.label}`,
      place,
      ...(dialects.length === 1 ? dialects[0] : {}),
      ...client,
      mode,
    },
    dialects,
    builtThrough: [],
    holder,
  };
}

export function typedClient(
  recorder: Recorder,
  dialect: Dialect,
  typeNames: readonly string[],
  holder: Unknown,
  file: string,
): Value | undefined {
  const name =
    typeNames.find((candidate) => candidate.includes('Cluster')) ??
    typeNames.find((candidate) => CLIENT_TYPE.test(candidate) || BATCH_TYPE.test(candidate));
  if (name === undefined || !(CLIENT_TYPE.test(name) || BATCH_TYPE.test(name))) return undefined;
  // Code that is typed for a standalone client is often given a cluster client all the same.
  const mode = name.includes('Cluster')
    ? 'cluster'
    : isIoredis(dialect) || name === 'BaseClient'
      ? 'unknown'
      : 'standalone';
  const own =
    dialect.library === 'node-redis' && name.endsWith('Type')
      ? { ...dialect, version: dialect.version ?? '4.0.0' }
      : dialect;
  const handle = injected(holder, file, [own], {
    mode,
    evidence: `\`${holder.label}\` is declared as \`${name}\` of ${dialect.library}`,
  });
  return clientValue(recorder, { ...handle, isBatch: BATCH_TYPE.test(name) });
}

export function configuredClient(recorder: Recorder, library: Library, holder: Unknown, file: string): Value {
  const packageName = Object.keys(CLIENT_PACKAGES).find((name) => CLIENT_PACKAGES[name] === library) ?? '';
  const { version } = dialectOf(recorder.project, packageName, file) ?? {};
  const dialect = { library, version: library === 'node-redis' ? (version ?? '4.0.0') : version };
  return clientValue(
    recorder,
    injected(holder, file, [dialect], {
      mode: 'cluster',
      evidence: `\`${holder.label}\` is listed under \`clients\``,
    }),
  );
}

/** The libraries that fit how a receiver's methods are spelled and called, and that the package depends on. */
function dialectsFor(
  project: Project,
  method: string,
  others: Iterable<string>,
  call: Call,
): Handle['dialects'] {
  const { file } = call.place;
  const isCamelCase = (name: string): boolean => {
    const command = commandOf(name);
    return command !== undefined && !name.startsWith(command) && name !== name.toUpperCase();
  };
  const isLowerCase = (name: string): boolean =>
    /^(m[gs]et|[hzslrxp][a-z]{3,}|evalsha|pipeline|defineCommand|scanStream)$/.test(name) &&
    !/^(scan|rename|select|persist|publish|subscribe|ping|sort|script)$/.test(name);
  const second = call.args[1] && peek(call.args[1].value).kind;
  const isEval = method.startsWith('eval');
  const isOwnTyped = isCamelCase(method) || (isEval && second === 'dictionary');
  const isOwnWire =
    !isOwnTyped &&
    (isLowerCase(method) ||
      isEval ||
      (/^(del|unlink|exists|touch|watch)$/.test(method) && second !== undefined));
  const names = [...others];
  const isTyped = isOwnTyped || (!isOwnWire && names.some(isCamelCase) && !names.some(isLowerCase));
  const isWire = isOwnWire || (!isTyped && names.some(isLowerCase) && !names.some(isCamelCase));
  const isModern = ({ library, version = '' }: Dialect): boolean =>
    library === 'node-redis' && !/^[0-3]\./.test(version) && version !== '';
  const fits = (dialect: Dialect): boolean => (isTyped ? isModern(dialect) : !isWire || !isModern(dialect));
  const listed = Object.keys(CLIENT_PACKAGES)
    .filter((name) => project.dependsOn(name, file))
    .flatMap((name) => dialectOf(project, name, file) ?? []);
  const [first = isTyped ? { library: 'node-redis', version: '4.0.0' } : { library: 'ioredis' }, ...rest] =
    listed.filter(fits);
  return [first, ...rest];
}

/** Such as the service that each of the Redis modules for NestJS injects. */
const HOLDS_CLIENTS = /(redis|valkey)(Service|Manager|Provider)$/i;

/** Where it does not, no caller can show that a receiver is Redis. */
const mayHoldClient = (project: Project): boolean =>
  project.derive(
    'may hold a client',
    () =>
      Object.keys(project.configuration.clients).length > 0 ||
      REDIS_WORDS.some((word) => project.filesMentioning(word).length > 0),
  );

function doubtAbout(project: Project, receiver: Unknown, file: string): boolean {
  const isFromPackage =
    receiver.packageName !== undefined &&
    (receiver.isUncertain === true || /redis|valkey|kv|cache/.test(receiver.packageName));
  return (
    receiver.origin === 'unseen' ||
    isFromPackage ||
    receiver.typedBy !== undefined ||
    [...NEVER_CLUSTER].slice(0, 2).some((name) => project.dependsOn(name, file))
  );
}

/** Whether a call's arguments show that a method which others have too is Redis's here. */
function isTellingCall(tracer: Tracer, method: string, call: Call): boolean {
  if (method === 'multi') return call.args.length === 0;
  if (method === 'eval')
    return sourcesOf(tracer, argument(tracer, call, 0), call.place).some((lua) =>
      /\bredis\.p?call|KEYS\[/.test(show(lua)),
    );
  const first = call.args[0] && peek(call.args[0].value);
  if (method === 'nodes') return first?.kind === 'constant' && first.value === 'master';
  return (
    RAW_METHODS.has(method) && first?.kind === 'constant' && isMultiKey(String(first.value).toLowerCase())
  );
}

/** What the name of one of the project's scripts says about a receiver. Locks and pools have a `release` too. */
function evidenceOfScript(
  { definitions, tracer }: Recorder,
  receiver: Unknown,
  method: string,
  { args }: Call,
): ReturnType<typeof evidenceOfName> {
  if (isNamedLikeRedis(lastName(receiver.label))) return 'only Redis';
  const mayFit = ({ count }: Definition): boolean =>
    args.length >= (typeof count === 'number' ? count : 1) ||
    args.some(
      (entry) =>
        entry.isSpread === true ||
        !isCertain(entry) ||
        alternatives(tracer, entry.value).some(({ kind }) => kind === 'list'),
    );
  const isForeign = receiver.packageName !== undefined && !isNamedLikeRedis(receiver.packageName);
  if (isForeign || !definitions.all('script', method.replace(/Buffer$/, '')).some(mayFit)) return undefined;
  // A wrapper often has the name of its script.
  return wordsOf(method).length > 1 && MAY_BE_CLIENT.test(lastName(receiver.label))
    ? 'only Redis'
    : 'perhaps';
}

/** A call's receiver, if it is a path that `clients` can name. */
function asWritten(module: SourceModule, { node }: Call): string | undefined {
  const callee = node && unwrap(node.callee);
  const source = callee?.type === 'MemberExpression' ? sourceOf(module, callee.object) : '';
  return /^[\w$.?!]+$/.test(source) ? source : undefined;
}

/** Treats a call on an untraced receiver as a Redis call, if it may be one. */
export function callOnUntyped(
  recorder: Recorder,
  receiver: Unknown,
  method: string,
  call: Call,
  isScript: boolean,
): Value | undefined {
  const { project, tracer } = recorder;
  const strength = isTellingCall(tracer, method, call)
    ? 'only Redis'
    : ((isScript ? evidenceOfScript(recorder, receiver, method, call) : undefined) ?? evidenceOfName(method));
  const module = call.scope?.module;
  const callee = call.node && unwrap(call.node.callee);
  const isComputed = callee?.type === 'MemberExpression' && nameOf(callee) === undefined;
  if (!module || !(strength ?? (isComputed || /^(nodes|duplicate)$/.test(method)))) return undefined;
  if (
    NEVER_CLUSTER.has(receiver.packageName ?? receiver.typedBy ?? '') ||
    (receiver.typedBy !== undefined && !isNamedLikeRedis(receiver.typedBy))
  )
    return undefined;
  if (receiver.origin !== 'input' && receiver.origin !== 'call' && receiver.origin !== 'unseen')
    return undefined;
  if (
    receiver.shapes?.length &&
    receiver.shapes.every(({ kind }) => kind === 'primitive' || kind === 'array')
  )
    return undefined;
  const name =
    (callee?.type === 'MemberExpression' ? nameOf(callee.object) : undefined) ?? lastName(receiver.label);
  const isHandedOut =
    receiver.origin === 'call' &&
    /^get(Client|Connection|OrThrow|OrNil)$/.test(receiver.via) &&
    HOLDS_CLIENTS.test(tracer.identities.holeOf(receiver).from[0]?.label ?? '');
  const isNamed = isHandedOut || isNamedLikeRedis(name) || isNamedLikeRedis(lastName(receiver.label));
  const listsNodes = method === 'nodes' && /redis|client|cluster/i.test(name);
  const isRedis =
    strength === 'only Redis' ||
    listsNodes ||
    isHandedOut ||
    isUsedAsRedis(module, name) ||
    (isNamed && receiver.origin === 'input');
  const methods = [...(methodsByReceiver(module).get(name) ?? [])];
  // What a call gives may be the project's own wrapper, which borrows the names that other stores have too.
  const mayBeWrapper =
    receiver.origin === 'call' &&
    !isNamed &&
    ![strength, ...methods.map(evidenceOfName)].includes('only Redis');
  const hasCallers =
    recorder.isObserved &&
    mayHoldClient(project) &&
    recorder.suppliersOf(tracer.identities.holesIn(receiver)).length > 0;
  if (!isRedis && !isNamed && !(strength === 'perhaps' && (hasCallers || /^(m[gs]et|multi)$/.test(method))))
    return undefined;

  const { file } = call.place;
  const hasClient = Object.keys(CLIENT_PACKAGES).some((client) => project.dependsOn(client, file));
  if (!hasClient && [...NEVER_CLUSTER].slice(0, 2).some((other) => project.dependsOn(other, file)))
    return undefined;
  const dialects = dialectsFor(project, method, methods, call);
  const evidence = `\`${receiver.label}\` is used with the methods of a Redis client`;
  const handle: Handle = {
    ...injected(receiver, file, dialects, {
      mode: 'unknown',
      evidence,
      library: undefined,
      place: call.place,
    }),
    doubt:
      !isRedis || mayBeWrapper || doubtAbout(project, receiver, file)
        ? unknownReceiver(asWritten(module, call) ?? receiver.label)
        : undefined,
    isTentative: !isRedis && !isNamed,
    isBatch: /^(multi|pipeline|tx|trx|txn|transaction|batch)$/i.test(name),
  };
  const result = callOnClient(recorder, handle, receiver, method, call);
  return handle.isTentative && !/^(multi|pipeline)$/.test(method) ? undefined : result;
}
