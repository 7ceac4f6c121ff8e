// What became of each call that has the name of a Redis command, and what a verdict took for granted.
import { placeId, type Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import type { SourceModule } from '../syntax/loader.js';
import { pathIn, routineAround } from '../syntax/node-paths.js';
import { placeOf } from '../syntax/nodes.js';
import { outlineOf, type CallSite } from '../syntax/outline.js';
import { groundworkOf } from './partial-analysis.js';
import { whyNoCommand } from './discovery/non-clients.js';
import { canFail, evidenceOfName, isKeyless } from './discovery/receiver-evidence.js';
import type { Guard } from './guards/flags.js';
import type { Analysis, Client } from './model.js';
import { definitionsAmong } from './record/definitions.js';
import type { Setup } from './runs/host.js';
import { methodUseOf, Receivers } from './runs/receivers.js';
import { Runner } from './runs/runs.js';

/** A call that the analysis has neither a site nor a command for. */
export interface UnlistedCall {
  readonly method: string;
  readonly place: Place;
  /** `unjudged` is a call on a client that could fail, and has no site of its own. */
  readonly outcome: 'not Redis' | 'no key' | 'one key' | 'in a batch' | 'unjudged';
  /** A clause about its receiver. */
  readonly because: string;
  /** Where the receiver's value or type shows it. */
  readonly client?: Client;
}

function setupOf(project: Project): Setup {
  const { watchlist, definitions } = groundworkOf(project);
  return { project, watchlist, definitions: definitionsAmong(project, definitions) };
}

function accountOf(receivers: Receivers, call: CallSite): Omit<UnlistedCall, 'method' | 'place'> {
  const { routine, node, name } = call;
  const use = 'callee' in node ? methodUseOf(routine, node, name) : undefined;
  const objection = whyNoCommand(call);
  if (!use || objection)
    return {
      outcome: 'not Redis',
      because: objection ?? 'it is a function, and not seen to be taken off a client',
    };
  const { belief, because, client } = receivers.accountFor(use);
  if (belief === 'not Redis') return { outcome: belief, because };
  if (belief === 'tentative')
    return { outcome: 'not Redis', because: `${because}, but no caller shows it to be one` };
  if (belief === 'batch') return { outcome: 'in a batch', because };
  if (canFail(name)) return { outcome: 'unjudged', because, client };
  return {
    outcome: isKeyless(name) || use.call?.arguments.length === 0 ? 'no key' : 'one key',
    because,
    client,
  };
}

/** The calls of a module, of those that are wanted, that have a command's name and are not in the analysis. */
export function unlistedCalls(
  { project, sites, commands }: Analysis,
  module: SourceModule,
  isWanted: (place: Place) => boolean = () => true,
): UnlistedCall[] {
  const setup = setupOf(project);
  const receivers = new Receivers(setup);
  const listed = new Set([...sites, ...commands].map(({ place }) => placeId(place)));
  return outlineOf(module).calls.flatMap((call) => {
    const place = placeOf(module, call.node);
    const isNamed = evidenceOfName(call.name) !== undefined || setup.watchlist.isScript(call.name);
    if (!isNamed || listed.has(placeId(place)) || !isWanted(place)) return [];
    return { method: call.name, place, ...accountOf(receivers, call) };
  });
}

/** The conditions that are taken for cluster guards in the function around a call. */
export function guardsAround(project: Project, place: Place): readonly Guard[] {
  const module = project.load(place.file);
  if ('problem' in module) return [];
  const routine = routineAround(pathIn(module, place));
  const { watchlist, definitions } = setupOf(project);
  return routine ? new Runner(project, watchlist, definitions).run(routine, new Map()).guards : [];
}
