// A run as plain data, from which it can be made again after an edit, to see whether it still comes out the same.
import { samePlace, show, type Place } from '../../keys/pattern.js';
import { digestOf } from '../../project/digest.js';
import type { Project } from '../../project/project.js';
import { placeOf } from '../../syntax/nodes.js';
import { outlineOf, type CallSite, type Outline, type Routine } from '../../syntax/outline.js';
import type { CallChain } from '../../trace/index.js';
import type { Key } from '../model.js';
import type { Run, Runner } from '../runs/runs.js';

/** One step of a call chain. */
interface Link extends Pick<CallSite, 'name' | 'isHandover'> {
  readonly callee: Place;
  readonly call: Place;
}

export interface RecordedRun {
  readonly routine: Place;
  readonly chain: readonly Link[];
  /** The outermost caller, or the routine if it has none. */
  readonly entry: Place;
  readonly maxSteps?: number;
  readonly steps: number;
  /** A digest of what it saw, which does not change when the text around that does. */
  readonly outcome: string;
}

/** The fields that say where something is written, or that tell values apart by that. */
const POSITIONS = new Set(['place', 'key', 'sources']);

const spell = (keys: readonly Key[]): unknown =>
  keys.map(({ pattern, repeated }) => [show(pattern), repeated]);

function outcomeOf({ link, sites, commands, connections }: Run): string {
  const seen = [
    link,
    sites.map(({ site: { operation, verdict, keys, client }, isDoubtful }) => [
      [operation, spell(keys), client?.mode, isDoubtful],
      verdict.status === 'fails' ? verdict.fault.kind : verdict,
    ]),
    commands
      .flatMap((observation) => observation.commands)
      .map(({ name, keys, values, contexts }) => [
        [name, spell(keys), values.map(show)],
        contexts.map(({ options, isBatched }) => [options, isBatched]),
      ]),
    connections.map(({ client, options }) => [client.mode, options]),
  ];
  return digestOf(
    JSON.stringify(seen, (field, value: unknown) => (POSITIONS.has(field) ? undefined : value)),
  );
}

const placeOfRoutine = ({ module, node }: Routine): Place => placeOf(module, node);

export function record(run: Run, routine: Routine, callChain: CallChain, maxSteps?: number): RecordedRun {
  const chain = [...callChain].map(([callee, { routine: caller, node, name, isHandover }]) => ({
    callee: placeOfRoutine(callee),
    call: placeOf(caller.module, node),
    name,
    isHandover,
  }));
  const entry = placeOfRoutine([...callChain.values()].at(-1)?.routine ?? routine);
  return {
    routine: placeOfRoutine(routine),
    chain,
    entry,
    maxSteps,
    steps: run.steps,
    outcome: outcomeOf(run),
  };
}

export const moveRun = (run: RecordedRun, move: (place: Place) => Place): RecordedRun => ({
  ...run,
  routine: move(run.routine),
  entry: move(run.entry),
  chain: run.chain.map((link) => ({ ...link, callee: move(link.callee), call: move(link.call) })),
});

function outlineAt(project: Project, { file }: Place): Outline | undefined {
  const module = project.load(file);
  return 'problem' in module ? undefined : outlineOf(module);
}

const routineAt = (project: Project, place: Place): Routine | undefined =>
  outlineAt(project, place)?.routines.find((routine) => samePlace(placeOfRoutine(routine), place));

/** The same run on the text as it is now, if it comes out the same. */
export function replay(runner: Runner, recorded: RecordedRun): Run | undefined {
  const { project } = runner;
  const callChain = new Map<Routine, CallSite>();
  for (const { callee, call, name, isHandover } of recorded.chain) {
    const supplier = routineAt(project, callee);
    const site = outlineAt(project, call)?.calls.find(
      (other) => other.name === name && samePlace(placeOf(other.routine.module, other.node), call),
    );
    if (!supplier || !site) return undefined;
    callChain.set(supplier, { ...site, isHandover });
  }
  const routine = routineAt(project, recorded.routine);
  const run = routine && runner.run(routine, callChain, recorded.maxSteps);
  return run && outcomeOf(run) === recorded.outcome ? run : undefined;
}
