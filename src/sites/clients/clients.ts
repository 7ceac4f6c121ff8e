// A client as a value: what its members are and what its methods do.
import { placeId } from '../../keys/pattern.js';
import { BATCH_OPENERS, batchOpenedBy } from '../../redis/batches.js';
import { isIoredis, takesWireArguments } from '../../redis/dialects.js';
import { commandOf } from '../../redis/methods.js';
import {
  Annotation,
  ABSENT,
  alternatives,
  argument,
  assume,
  callBack,
  choose,
  freshBoolean,
  copyInto,
  methodOf,
  peek,
  readMember,
  unknown,
  writtenMember,
  type Call,
  type Native,
  type Tracer,
  type Value,
} from '../../trace/index.js';
import { nameOfDefinition } from '../../syntax/naming.js';
import { outlineOf } from '../../syntax/outline.js';
import { callInBareTransaction } from '../commands/bare-transactions.js';
import { execute, openBatch } from '../commands/batches.js';
import { canFail, evidenceOfName } from '../discovery/receiver-evidence.js';
import { issue, issueRequest, namespaceOf } from '../commands/commands.js';
import { judgeFixedDatabase } from '../server/databases.js';
import { withOptions } from './client-settings.js';
import type { Handle } from '../record/handle.js';
import { REASONS } from '../record/reasons.js';
import type { Recorder } from '../record/recorder.js';
import { mayBeReplaced } from './unseen-provider.js';
import { addressOf, Nodes } from './nodes.js';
import { configuredScriptRequest, defineScript, hasScript } from '../scripts/scripts.js';
import { withPlacement } from './single-node.js';

export const handles = new Annotation<Handle>();

/** Methods that give the same connection back, or one that acts alike. */
const GIVES_ITSELF =
  /^(connect|on|once|off|addListener|removeListener|setMaxListeners|with[A-Z]\w+|asap|acquire)$/;

const nodesOf = (recorder: Recorder, handle: Handle): Nodes =>
  new Nodes(recorder.tracer, handle, (node, pinned) => clientValue(recorder, node, pinned));

/** Whether a client lacks a method that code probes for, to tell one library from another. */
function lacks({ dialects: [dialect], client }: Handle, name: string): boolean {
  if (client.library === undefined) return false;
  if (dialect.library === 'bun' && name === 'multi') return true;
  if (/^(masters|scanIterator|nodeClient)$/.test(name)) return dialect.library !== 'node-redis';
  if (/^(defineCommand|pipeline|nodes|call)$/.test(name)) return !isIoredis(dialect);
  if (name === 'scanStream') return !isIoredis(dialect) || client.mode === 'cluster';
  const command = commandOf(name);
  const isCamelCase =
    command !== undefined &&
    name.toLowerCase() === command &&
    name !== command &&
    name !== name.toUpperCase();
  return (
    isCamelCase &&
    takesWireArguments(dialect) &&
    (dialect.library !== 'node-redis' || dialect.version !== undefined)
  );
}

function memberOf(recorder: Recorder, handle: Handle, self: Native, name: string): Value | undefined {
  const { tracer } = recorder;
  if (lacks(handle, name)) return ABSENT;
  if (name === 'isCluster') return assume(recorder.actsAsCluster(handle), name);
  if (name === 'options' && handle.client.mode === 'node') return addressOf(tracer, handle);
  if (name === 'options') return handle.options ?? unknown('input', name, { owner: handle.holder });
  if (name === 'v4' || name === 'client') return self;
  const nodes = nodesOf(recorder, handle).member(name);
  if (nodes) return nodes;
  if (/^(status|isOpen|isReady|connected|ready)$/.test(name)) return freshBoolean(name);
  const functions =
    handle.options && !isIoredis(handle.dialects[0])
      ? readMember(tracer, readMember(tracer, handle.options, 'functions'), name)
      : ABSENT;
  if (alternatives(tracer, functions).some(({ kind }) => kind === 'dictionary')) {
    const method = (key: string, call: Call): Value =>
      issueRequest(
        recorder,
        handle,
        configuredScriptRequest(tracer, readMember(tracer, functions, key), key, call),
        call,
      );
    return { kind: 'native', label: name, method };
  }
  const namespace = namespaceOf(name, (method, call) => issue(recorder, handle, method, call));
  // A script is often defined only if the client does not have it yet.
  const mayBeScript = !namespace && recorder.definitions.areBeingCollected && !evidenceOfName(name);
  return mayBeScript ? choose(freshBoolean(name), methodOf(tracer, self, name), ABSENT) : namespace;
}

function duplicate(recorder: Recorder, handle: Handle, call: Call): Value {
  const { tracer } = recorder;
  const options = tracer.dictionary();
  copyInto(tracer, options, handle.options ?? ABSENT);
  copyInto(tracer, options, call.args.at(-1)?.value ?? ABSENT);
  if (recorder.isObserved && !recorder.isSkipped(handle))
    judgeFixedDatabase(
      recorder,
      { operation: 'The client', place: call.place, handle, given: recorder.given() },
      call.args.at(-1)?.value ?? ABSENT,
    );
  const copy = { ...handle, client: { ...handle.client, id: `${handle.client.id} ${placeId(call.place)}` } };
  return clientValue(recorder, call.args.length > 0 ? withOptions(tracer, copy, options) : copy);
}

/** A function that replaces one method may well split the call. One that wraps every method only passes it on. */
function isWrittenFor(tracer: Tracer, patch: Value, method: string): boolean {
  return alternatives(tracer, patch).some((value) => {
    const routine =
      value.kind === 'closure' ? outlineOf(value.scope.module).routineOf.get(value.node) : undefined;
    return routine !== undefined && nameOfDefinition(routine.nodePath) === method;
  });
}

export function callOnClient(
  recorder: Recorder,
  given: Handle,
  self: Value,
  method: string,
  call: Call,
): Value | undefined {
  const { tracer } = recorder;
  const handle = withPlacement(recorder, given, (value) => handles.get(value));
  const isScript = hasScript(recorder, handle, method, call.place);
  if (!isScript && GIVES_ITSELF.test(method)) return self;
  const known =
    callInBareTransaction(recorder, handle, method, call) ?? nodesOf(recorder, handle).method(method, call);
  if (known) return known;
  switch (isScript ? undefined : method) {
    case 'exec':
      return execute(recorder, handle.isBatch ? self : argument(tracer, call, 0), call);
    case 'legacy':
      return clientValue(recorder, { ...handle, dialects: [{ ...handle.dialects[0], version: undefined }] });
    case 'duplicate':
      return duplicate(recorder, handle, call);
    case 'defineCommand':
      defineScript(recorder, handle, argument(tracer, call, 0), argument(tracer, call, 1), call);
      return ABSENT;
    case 'executeIsolated':
    case 'execute':
    case 'use':
      return callBack(tracer, argument(tracer, call, 0), [self], call);
    default: {
      const patch = self.kind === 'native' ? peek(writtenMember(tracer, self, method, () => ABSENT)) : ABSENT;
      if (patch !== ABSENT && !commandOf(method) && !BATCH_OPENERS.includes(method)) return undefined;
      const kind = isScript ? undefined : batchOpenedBy(method, handle.dialects[0]);
      if (kind) return openBatch(recorder, handle, kind, call);
      const isReplaced =
        isWrittenFor(tracer, patch, method) ||
        (handle.holder !== undefined &&
          canFail(method) &&
          [call.place, handle.client.place].some(({ file }) =>
            mayBeReplaced(recorder.project, method, file),
          ));
      const doubt = isReplaced ? REASONS.patched(method) : handle.doubt;
      const reply = issue(recorder, doubt === handle.doubt ? handle : { ...handle, doubt }, method, call);
      return reply && handle.isBatch ? self : reply;
    }
  }
}

export function clientValue(recorder: Recorder, handle: Handle, pinned?: Native['pinned']): Native {
  const self: Native = {
    kind: 'native',
    label: 'client',
    pinned,
    member: (name) => memberOf(recorder, handle, self, name),
    method: (method, call) => callOnClient(recorder, handle, self, method, call),
  };
  handles.set(self, handle);
  return self;
}
