// The findings of a file that is being typed in, from one keystroke to the next.
//
// An idle edit only moves the findings, and so does one after which the runs through the edited function come out as
// before. After any other edit, the Redis calls that it bears on are analysed again, apart from the rest of the project.
// That settles their slots. Any other finding may hang on what was left out, so a new one counts only once a complete
// lint has confirmed it.
import type { Finding, Rule } from '../../../rules/rule.js';
import { checkRule } from '../../../rules/run.js';
import { contains, samePlace, type Place, placeId } from '../../keys/pattern.js';
import type { Project } from '../../project/project.js';
import type { Assembly } from '../../sites/analyse.js';
import { mayDefine } from '../../sites/callers/definitions.js';
import { moveRun, type RecordedRun } from '../../sites/callers/recorded-runs.js';
import type { Analysis } from '../../sites/model.js';
import { analyseAround, replayAll, type Groundwork } from '../../sites/partial-analysis.js';
import type { SourceModule } from '../../syntax/loader.js';
import { textAt } from '../../syntax/nodes.js';
import { affectedBy, runsToReplay, callsAt, type Affected } from './affected.js';
import type { Edit } from './edit.js';
import { isAtOneOf, isSameFinding, lineMover, moveFinding } from './findings.js';
import { type Footprint, footprintsIn, moveFootprint, placesIn } from './footprints.js';
import { isIdleEdit, type MayReachRedis } from './idle-edits.js';

/** What one rule reports in the file. */
export interface Report {
  readonly rule: Rule;
  readonly options?: object;
  readonly findings: readonly Finding[];
  /** What a partial analysis gave, and a complete one did not. */
  readonly refuted: readonly Finding[];
}

export interface Draft {
  readonly module: SourceModule;
  readonly groundwork: Groundwork;
  readonly footprints: readonly Footprint[];
  /** The runs that start in the file. */
  readonly runs: readonly RecordedRun[];
  readonly reports: readonly Report[];
}

interface Reanalysis {
  readonly analysis: Assembly;
  readonly footprints: readonly Footprint[];
  /** Any call inside these places has been analysed again. */
  readonly redone: readonly Place[];
}

/** The draft for the new text. Or, if that takes a complete lint, the findings that it is to confirm. */
export type Revision = Draft | { readonly doubtful: readonly Finding[] };

export function revise(project: Project, draft: Draft, module: SourceModule, edit: Edit): Revision {
  const next = moved(project, draft, module, edit);
  const mayReachRedis: MayReachRedis = (name, ...rest) =>
    draft.groundwork.watchlist.watches(name, ...rest) ||
    draft.footprints.some(({ suppliers }) => suppliers.includes(name));
  if (isIdleEdit(draft.module, module, edit, mayReachRedis)) return next;

  // The groundwork is that of an earlier text, so it must not be what the edit changes.
  const edited = [...callsAt(draft.module, edit.removed), ...callsAt(module, edit.added)];
  const mayBeOutdated =
    edited.some(({ routine, node }) => mayDefine(textAt(routine.module, node))) ||
    next.groundwork.definitions.some(({ place, source = [] }) =>
      [place, ...source.map((piece) => piece.place)].some(edit.touches),
    );
  if (mayBeOutdated) return { doubtful: [] };

  const affected = affectedBy(edit, draft.module, module, next.footprints);
  const isDirect =
    edited.some(({ name, receiver }) => mayReachRedis(name, receiver, module)) ||
    draft.footprints.some(({ places }) => places.some(edit.alters));
  const replayed = isDirect
    ? undefined
    : replayAll(project, next.groundwork, runsToReplay(next.runs, affected));
  if (replayed && !mayChangeFindings(next, replayed, edit)) return next;

  const result = reanalyse(project, next, affected);
  return result ? withResults(next, result, edit) : { doubtful: [] };
}

function reanalyse(
  project: Project,
  { module, groundwork }: Draft,
  affected: Affected,
): Reanalysis | undefined {
  const { region, calls, distant, dependents, samples } = affected;
  const analyseWith = (others: readonly Footprint[]): Reanalysis | undefined => {
    const wanted = [...calls, ...distant, ...others.map(({ call }) => call)];
    const analysis = analyseAround(project, groundwork, wanted);
    return (
      analysis && { analysis, footprints: footprintsIn(module.file, analysis), redone: [region, ...wanted] }
    );
  };
  const sampled = analyseWith(samples);
  const isAsBefore = ({ call, outcome }: Footprint): boolean =>
    sampled?.footprints.find((fresh) => samePlace(fresh.call, call))?.outcome === outcome;
  return samples.length === dependents.length || samples.every(isAsBefore)
    ? sampled
    : analyseWith(dependents);
}

function moved(project: Project, draft: Draft, module: SourceModule, edit: Edit): Draft {
  const moveLines = lineMover(project.relativePath(module.file), edit, draft.module.text, module.text);
  const move = (finding: Finding): Finding => moveFinding(edit, moveLines, finding);
  let { definitions } = draft.groundwork;
  if (placesIn(definitions, module.file).length > 0) {
    definitions = structuredClone(definitions);
    for (const place of placesIn(definitions, module.file)) Object.assign(place, edit.move(place));
  }
  return {
    module,
    groundwork: { ...draft.groundwork, definitions },
    footprints: draft.footprints.map((footprint) => moveFootprint(edit, footprint)),
    runs: draft.runs.map((run) => moveRun(run, edit.move)),
    reports: draft.reports.map((report) => ({
      ...report,
      findings: report.findings.map(move),
      refuted: report.refuted.map(move),
    })),
  };
}

const isIn = (known: readonly Finding[], finding: Finding): boolean =>
  known.some((other) => isSameFinding(other, finding));

/** What a rule finds in the file after a partial analysis, unless a complete one has shown that to be wrong. */
const foundIn = (analysis: Analysis, file: string, { rule, options, refuted }: Report): Finding[] =>
  (checkRule(analysis, rule, options).get(file) ?? []).filter((finding) => !isIn(refuted, finding));

/** Some rules read the code round a call too, such as a loop that retries it. */
const mayChangeFindings = ({ reports, module }: Draft, analysis: Analysis, edit: Edit): boolean =>
  reports.some(
    (report) =>
      report.findings.some(({ place }) => edit.touches(place)) ||
      foundIn(analysis, module.file, report).some((finding) => !isIn(report.findings, finding)),
  );

export const runsFrom = (file: string, { runs }: Assembly): RecordedRun[] =>
  runs.filter(({ entry }) => entry.file === file);

function withResults(
  draft: Draft,
  { analysis, footprints: fresh, redone: asked }: Reanalysis,
  edit: Edit,
): Revision {
  const { file } = draft.module;
  const redone = [...asked, ...fresh.map(({ call }) => call)];
  const outdated = new Set(
    draft.footprints.filter(({ call }) => redone.some((place) => contains(place, call))),
  );
  const oldVerdicts = [...outdated].flatMap(({ verdicts }) => verdicts);
  const newVerdicts = fresh.flatMap(({ verdicts }) => verdicts);

  const doubtful: Finding[] = [];
  const reports = draft.reports.map((report) => {
    const found = foundIn(analysis, file, report);
    doubtful.push(
      ...found.filter((finding) => !isIn(report.findings, finding) && !isAtOneOf(newVerdicts, finding)),
    );
    const kept = report.findings.filter(
      (finding) => !isIn(found, finding) && !isAtOneOf(oldVerdicts, finding) && !edit.touches(finding.place),
    );
    return { ...report, findings: [...kept, ...found] };
  });
  if (doubtful.length > 0) return { doubtful: [...doubtful, ...reports.flatMap(({ refuted }) => refuted)] };
  const footprints = [...draft.footprints.filter((footprint) => !outdated.has(footprint)), ...fresh];
  const rerun = new Set(analysis.runs.map(({ routine }) => placeId(routine)));
  const runs = [
    ...draft.runs.filter(({ routine }) => !rerun.has(placeId(routine))),
    ...runsFrom(file, analysis),
  ];
  return { ...draft, footprints, runs, reports };
}
