// Which calls must be worked out again after an edit.
import { contains, placeId, samePlace, type Place } from '../../keys/pattern.js';
import type { RecordedRun } from '../../sites/callers/recorded-runs.js';
import type { SourceModule } from '../../syntax/loader.js';
import { nameOfDefinition } from '../../syntax/naming.js';
import { isFunction, placeOf, type Node } from '../../syntax/nodes.js';
import { callsIn, outlineOf, type Routine, type CallSite } from '../../syntax/outline.js';
import { type Edit, overlap } from './edit.js';
import type { Footprint } from './footprints.js';

/** Calls in other files that show what has become of a key or client that is being retyped. */
const MAX_USERS_ELSEWHERE = 3;

export interface Affected {
  /** The edited function, or the whole file. */
  readonly region: Place;
  /** The calls in the region, and those in the file that call it. */
  readonly calls: readonly Place[];
  /** The routines outside the region whose runs may lead into it. */
  readonly starts: readonly Place[];
  /** The Redis calls in the functions that it calls, and some that use the edited text from other files. */
  readonly distant: readonly Place[];
  /** Calls elsewhere that use something written in the region. */
  readonly dependents: readonly Footprint[];
  /** A few of those, which between them use all that the others do. If these are unchanged, the rest are spared. */
  readonly samples: readonly Footprint[];
}

/** The innermost function whose parameters and body hold all of a range. */
function functionAround(module: SourceModule, range: Place): Routine | undefined {
  const around = outlineOf(module).routines.filter(
    ({ node }) => isFunction(node) && (node.id?.end ?? node.start) < range.start && range.end <= node.end,
  );
  return around.sort((a, b) => a.node.start - b.node.start).at(-1);
}

/** The one function that an edit lies in, as the new text has it. */
function editedFunction(before: SourceModule, after: SourceModule, edit: Edit): Routine | undefined {
  const [old, now] = [functionAround(before, edit.removed), functionAround(after, edit.added)];
  const isSame =
    old &&
    old.node.start === now?.node.start &&
    old.node.end - edit.removed.end === now.node.end - edit.added.end;
  return isSame ? now : undefined;
}

/** The functions that a routine is written in. Building a class or loading a module does not run what it declares. */
const holdersOf = ({ parent }: Routine): Routine[] =>
  parent ? [...(isFunction(parent.node) ? [parent] : []), ...holdersOf(parent)] : [];

function samplesOf(dependents: readonly Footprint[], region: Place): Footprint[] {
  const covered = new Set<string>();
  return dependents.filter(({ places }) => {
    const before = covered.size;
    for (const place of places) if (overlap(place, region)) covered.add(placeId(place));
    return covered.size > before;
  });
}

/** Takes footprints that have been moved to the new text. */
export function affectedBy(
  edit: Edit,
  before: SourceModule,
  module: SourceModule,
  footprints: readonly Footprint[],
): Affected {
  const edited = editedFunction(before, module, edit);
  const region = placeOf(module, edited?.node ?? { start: 0, end: module.text.length });
  const inside = [...callsIn(module, region)];
  const called = new Set(inside.map(({ name }) => name));
  const supplied = footprints.filter(({ suppliers }) => suppliers.some((name) => called.has(name)));

  const users = footprints.filter(({ places }) => places.some((place) => overlap(place, region)));
  const isReportedHere = ({ call, verdicts }: Footprint): boolean =>
    call.file === module.file || verdicts.length > 0;
  const dependents = users.filter((user) => isReportedHere(user) && !contains(region, user.call));
  const elsewhere = users.filter((user) => !isReportedHere(user) && user.places.some(edit.touches));

  // A function that had no part in any key may have one now, which only its callers can show.
  const name = edited && users.length === 0 ? nameOfDefinition(edited.nodePath) : undefined;
  const callers = outlineOf(module).calls.filter((call) => call.name === name);
  return {
    region,
    calls: [...inside, ...callers].map(({ node }) => placeOf(module, node)),
    starts: [
      ...(edited ? holdersOf(edited) : []),
      ...callers.flatMap(({ routine }) => [routine, ...holdersOf(routine)]),
    ].map(({ node }) => placeOf(module, node)),
    distant: [...supplied, ...elsewhere.slice(0, MAX_USERS_ELSEWHERE)].map(({ call }) => call),
    dependents,
    samples: samplesOf(dependents, region),
  };
}

/** Of the runs that start in the edited file, those that would show any change. */
export const runsToReplay = (
  runs: readonly RecordedRun[],
  { region, starts, samples }: Affected,
): RecordedRun[] =>
  runs.filter(
    ({ entry, routine }) =>
      contains(region, entry) ||
      starts.some((start) => samePlace(start, entry)) ||
      samples.some(({ call }) => contains(routine, call)),
  );

/** The calls in or round an edited range, without those that only hold it in a callback. */
export function callsAt(module: SourceModule, edited: Place): CallSite[] {
  const holdsEdit = (node: Node): boolean =>
    isFunction(node) && node.start < edited.start && edited.end < node.end;
  return outlineOf(module).calls.filter(
    ({ node }) =>
      'arguments' in node && overlap(placeOf(module, node), edited) && !node.arguments.some(holdsEdit),
  );
}
