// SCRIPT LOAD and FUNCTION LOAD, which each node must get before it can run the Lua by a name.
import { createHash } from 'node:crypto';
import { groupBy } from '../../keys/collections.js';
import { constantText, contains, placeId, type Pattern, type Place } from '../../keys/pattern.js';
import type { Project } from '../../project/project.js';
import { loadsEverywhere } from '../../redis/dialects.js';
import { placeOf } from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import { subcommandOf, type Request } from '../arguments/requests.js';
import type { Site } from '../model.js';
import type { Handle } from '../record/handle.js';
import { REASONS } from '../record/reasons.js';
import { fails, PROVED, unproved, type Draft, type Recorder } from '../record/recorder.js';
import { reachOf } from '../server/reach.js';
import { judgeReplicaWrite } from '../server/refusals.js';
import { sourcesOf } from './scripts.js';

const SCRIPT_LOAD = 'SCRIPT LOAD';

/** Tells one script from another. Nothing, for Lua that is not known or has several spellings. */
export function digestOf([source, other]: readonly Pattern[]): string | undefined {
  const text = source && !other ? constantText(source) : undefined;
  return text && createHash('sha1').update(text).digest('hex');
}

export function judgeLoad(recorder: Recorder, handle: Handle, request: Request, call: Draft): void {
  const { tracer } = recorder;
  const subcommand = subcommandOf(tracer, request);
  if (subcommand !== 'load' && subcommand !== 'restore') return;
  const operation = `${request.command} ${subcommand}`.toUpperCase();
  const lua = digestOf(request.args.flatMap(({ value }) => sourcesOf(tracer, value, call.place)));
  const draft = { ...call, kind: 'scan', operation, lua } as const;
  if (request.command === 'function') judgeReplicaWrite(recorder, draft);
  // A standalone client counts as the cluster client of its library, which will take its place.
  const isSpread = handle.client.mode !== 'node' && handle.dialects.every(loadsEverywhere);
  const reach = isSpread ? 'every node' : reachOf(recorder, handle, loadsEverywhere);
  if (reach === 'one node') recorder.site(draft, fails({ kind: 'one-node-load' }));
  else recorder.site(draft, reach === 'depends on the client' ? unproved(REASONS.clientVersion) : PROVED);
}

/** The outermost function or method around a call, where a fallback for it would stand. */
function surroundingsOf(project: Project, place: Place): Place {
  const module = project.load(place.file);
  const functions = 'problem' in module ? [] : outlineOf(module).routines.filter(({ parent }) => parent);
  const around = functions
    .filter(({ node }) => !node.type.startsWith('Class'))
    .map((routine) => placeOf(routine.module, routine.node))
    .filter((span) => contains(span, place));
  return around.sort((a, b) => a.start - b.start)[0] ?? place;
}

const isLua = ({ kind }: Site): boolean => kind === 'script-body';

/** The site of a call's Lua knows the script, but there is none while its KEYS are in doubt. */
const scriptCallsAmong = (sites: readonly Site[]): Site[] =>
  groupBy(
    sites.filter((site) => site.kind === 'script' || isLua(site)),
    ({ place }) => placeId(place),
  ).flatMap((own) => (own.some(isLua) ? own.filter(isLua) : own));

const isByDigest = ({ operation, client }: Site): boolean =>
  operation.startsWith('EVALSHA') && client?.mode !== 'node';

/** EVAL sends the source to the node that lacked it. */
const sendsSource = ({ operation }: Site): boolean => /^EVAL(_RO)?$/.test(operation);

const isProved = ({ verdict }: Site): boolean => verdict.status === 'proved';

/** Proves each SCRIPT LOAD on which no EVALSHA depends, since all that may run its script can fall back. */
export function withScriptFallbacks(project: Project, sites: Site[]): Site[] {
  const loads = sites.filter(({ operation }) => operation === SCRIPT_LOAD);
  const open = loads.filter((load) => !isProved(load));
  if (open.length === 0) return sites;
  const calls = scriptCallsAmong(sites);
  const senders = [...calls.filter(sendsSource), ...loads.filter(isProved)];
  const hasFallback = ({ place, lua }: Site): boolean =>
    senders.some((sender) => {
      if (sender.operation === SCRIPT_LOAD && lua !== undefined && sender.lua === lua) return true;
      if (sender.place.file !== place.file) return false;
      return (
        sender.lua === undefined ||
        sender.lua === lua ||
        contains(surroundingsOf(project, place), sender.place)
      );
    });
  const dependents = calls.filter((site) => isByDigest(site) && !hasFallback(site));
  const loadingFiles = new Set(open.map(({ place }) => place.file));
  // Where the Lua is not known, a call goes with the loads of its own file, or failing that of its package.
  const mayRun = (call: Site, load: Site): boolean => {
    if (call.lua !== undefined && load.lua !== undefined) return call.lua === load.lua;
    if (loadingFiles.has(call.place.file)) return call.place.file === load.place.file;
    return project.packageDirectory(call.place.file) === project.packageDirectory(load.place.file);
  };
  const harmless = new Set(open.filter((load) => !dependents.some((call) => mayRun(call, load))));
  return sites.map((site) => (harmless.has(site) ? { ...site, verdict: PROVED } : site));
}
