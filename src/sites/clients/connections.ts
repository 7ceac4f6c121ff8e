// Building a client: its options, its prefix, and the database that it asks for.
import { lineage } from '../../keys/holes.js';
import { contains, placeId, type Hole } from '../../keys/pattern.js';
import { isPossible } from '../../keys/solve.js';
import { DATABASE_OPTIONS, optionsOfInterest } from '../../redis/client-options.js';
import { isIoredis, type Dialect, type Mode } from '../../redis/dialects.js';
import {
  ABSENT,
  alternatives,
  argument,
  copyInto,
  entriesOf,
  isNullish,
  literalOf,
  peek,
  transform,
  type Call,
  type Tracer,
  type Value,
} from '../../trace/index.js';
import { standsInForCluster } from '../guards/alternatives.js';
import { mayBeAddress, optionsInUrl } from '../arguments/addresses.js';
import { optionAt } from '../arguments/options.js';
import { withOptions } from './client-settings.js';
import { urlOf } from './servers.js';
import { clientValue } from './clients.js';
import { isBuiltForOneNode } from './single-node.js';
import { isOverNodes } from './nodes.js';
import type { Handle } from '../record/handle.js';
import type { Connection } from '../model.js';
import type { Recorder } from '../record/recorder.js';
import { defineScript } from '../scripts/scripts.js';
import { judgeDatabase, judgeDatabaseInUrl } from '../server/databases.js';

/** Standalone clients take a port, a host, a URL and options in any order. */
function optionsOf(tracer: Tracer, dialect: Dialect, mode: Mode, call: Call): Value {
  if (mode === 'cluster') return argument(tracer, call, isIoredis(dialect) ? 1 : 0);
  const options = tracer.dictionary();
  for (const { value } of call.args) {
    copyInto(
      tracer,
      options,
      transform(tracer, value, (plain) => (plain.kind === 'unknown' && mayBeAddress(plain) ? ABSENT : plain)),
    );
  }
  if (isIoredis(dialect))
    copyInto(
      tracer,
      options,
      transform(tracer, argument(tracer, call, 0), (url) => optionsInUrl(tracer, url, call.place)),
    );
  return options;
}

/** The options that the rules ask about. One that is never set is left out, and an object counts as `true`. */
function summarise(tracer: Tracer, options: Value, paths: readonly string[]): Connection['options'] {
  const summary: Record<string, Connection['options'][string]> = {};
  for (const path of paths) {
    const option = optionAt(tracer, options, ...path.split('.'));
    const choices = alternatives(tracer, option);
    if (choices.every(isNullish)) continue;
    const isObject = choices.every(({ kind }) => kind === 'dictionary' || kind === 'list');
    const value = isObject || literalOf(tracer, option);
    summary[path] = value === undefined ? 'unknown' : { value };
  }
  return summary;
}

function judgeDatabaseOptions(recorder: Recorder, handle: Handle, options: Value, call: Call): void {
  const { tracer } = recorder;
  const { library } = handle.dialects[0];
  const draft = { operation: 'The client', place: call.place, handle, given: recorder.given() };
  for (const path of DATABASE_OPTIONS[library] ?? []) {
    const value = optionAt(tracer, options, ...path);
    const known = peek(value);
    const reportAt =
      known.kind === 'constant' && known.place && contains(call.place, known.place) ? known.place : undefined;
    judgeDatabase(recorder, { ...draft, reportAt }, value, path.at(-1));
  }
  for (const url of [argument(tracer, call, 0), optionAt(tracer, options, 'url')])
    judgeDatabaseInUrl(recorder, draft, url);
}

/** Whatever a call gives in a loop may change with the iteration, but only an element or a counter names a node. */
const isFromElement = (hole: Hole): boolean =>
  [...lineage(hole)].some(
    ({ loops, owner, origin }) =>
      loops.length > 0 && (owner !== undefined || origin === 'input' || origin === 'number'),
  );

/** A standalone client for each node of a cluster is how code reaches them all. */
const isForOneNode = (tracer: Tracer, call: Call): boolean =>
  tracer.context.iterations.some(({ loops }) => loops.some(isOverNodes)) ||
  (tracer.context.iterations.length > 0 &&
    call.args.some(({ value }) => tracer.identities.holesIn(value).some(isFromElement)));

export function connect(recorder: Recorder, dialect: Dialect, mode: Mode, call: Call): Value {
  const { tracer } = recorder;
  const builtThrough = [call.place, ...tracer.callStack()];
  const client = {
    id: builtThrough.map(placeId).join(' '),
    ...dialect,
    mode: mode === 'standalone' && isForOneNode(tracer, call) ? ('node' as const) : mode,
    place: call.place,
    isBuilt: true,
    isSingleNode: isBuiltForOneNode(
      recorder,
      builtThrough,
      call.args.map(({ value }) => value),
    ),
    evidence: `built by \`${call.label}()\` of ${dialect.library}`,
  };
  const options = optionsOf(tracer, dialect, mode, call);
  const isLegacy =
    dialect.library === 'node-redis' && literalOf(tracer, optionAt(tracer, options, 'legacyMode')) === true;
  const handle = withOptions(
    tracer,
    {
      client,
      // In its legacy mode, node-redis 4 takes the arguments of version 3.
      dialects: [isLegacy ? { ...dialect, version: undefined } : dialect],
      builtThrough,
      address: recorder.project.configuration.singleNodeClients?.length
        ? call.args.map(({ value }) => value)
        : undefined,
      isStandIn: mode === 'standalone' && standsInForCluster(tracer, call),
    },
    options,
  );
  if (!recorder.isObserved || recorder.isSkipped(handle)) return clientValue(recorder, handle);
  if (recorder.definitions.areBeingCollected) {
    const scripts = alternatives(tracer, optionAt(tracer, options, 'scripts')).filter(
      ({ kind }) => kind === 'dictionary',
    );
    const libraries = alternatives(tracer, optionAt(tracer, options, 'functions')).filter(
      ({ kind }) => kind === 'dictionary',
    );
    const groups = [
      ...scripts,
      ...libraries.flatMap((all) => entriesOf(tracer, all).map(({ value }) => value)),
    ];
    for (const { key, value } of groups.flatMap((group) => entriesOf(tracer, group)))
      defineScript(recorder, handle, key, value, call);
  } else if (isPossible(recorder.given().full)) {
    const summary = summarise(tracer, options, optionsOfInterest(dialect.library, mode));
    recorder.observations.connections.push({
      client: handle.client,
      options: summary,
      url: urlOf(tracer, dialect.library, options, call),
    });
    judgeDatabaseOptions(recorder, handle, options, call);
  }
  return clientValue(recorder, handle);
}
