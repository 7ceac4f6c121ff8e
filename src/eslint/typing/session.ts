// Chooses, for each lint, between the complete analysis and a revision of what the last lints of the file found.
import type { Finding, Rule } from '../../../rules/rule.js';
import { runRule } from '../../../rules/run.js';
import { LIMITS } from '../../limits.js';
import type { LiveProject } from '../../project/live-project.js';
import { analyse, type Assembly } from '../../sites/analyse.js';
import { groundworkOf } from '../../sites/partial-analysis.js';
import type { FindingsOf } from '../adapter.js';
import { type Draft, type Report, revise, runsFrom } from './draft.js';
import { Edit } from './edit.js';
import { isSameFinding } from './findings.js';
import { footprintsIn } from './footprints.js';

/** Most lints are followed by no keystroke, so the draft of a complete one is made on demand. */
type LazyDraft = () => Draft | undefined;

/** The last lints of one file, during which nothing else changed. */
interface Session {
  readonly file: string;
  readonly epoch: number;
  readonly first: LazyDraft;
  readonly last: LazyDraft;
}

interface Lint {
  readonly findingsOf: FindingsOf;
  readonly draft: LazyDraft;
}

const sessions = new WeakMap<LiveProject, Session>();

/** The findings in the file that the project has just been given the text of. */
export function lint(project: LiveProject, file: string): FindingsOf {
  const { epoch } = project;
  const known = sessions.get(project);
  const session =
    known?.file === file && known.epoch === epoch && project.isUnsaved(file) ? known : undefined;
  const { findingsOf, draft } = session ? lintKeystroke(project, session) : lintCompletely(project, file);
  sessions.set(project, { file, epoch, first: session?.first ?? draft, last: draft });
  return findingsOf;
}

function lintKeystroke(project: LiveProject, { file, first, last }: Session): Lint {
  const latest = last();
  const module = latest && project.load(file);
  if (!module || 'problem' in module || module.text === latest.module.text)
    return lintCompletely(project, file);

  // Undoing may bring the text nearer to that of the first lint.
  const { draft, edit } = [latest, first() ?? latest]
    .map((from) => ({ draft: from, edit: new Edit(file, from.module.text, module.text) }))
    .reduce((a, b) => (b.edit.size < a.edit.size ? b : a));
  const revision = revise(project, draft, module, edit);
  if ('doubtful' in revision) return lintCompletely(project, file, revision.doubtful);
  return {
    draft: () => revision,
    findingsOf: (rule, options) =>
      revision.reports.find((report) => isFor(report, rule, options))?.findings ??
      runRule(analyse(project), rule, options).get(file) ??
      [],
  };
}

const isFor = (report: Report, rule: Rule, options?: object): boolean =>
  report.rule === rule && JSON.stringify(report.options) === JSON.stringify(options);

const isCostly = ({ runs }: Assembly): boolean =>
  runs.reduce((sum, { steps }) => sum + steps + LIMITS.stepsOfStart, 0) > LIMITS.stepsOfKeystroke;

function lintCompletely(project: LiveProject, file: string, doubtful: readonly Finding[] = []): Lint {
  const analysis = analyse(project);
  const reports: Report[] = [];
  const [groundwork, parse] = [groundworkOf(project), project.parserOf(file)];
  let draft: Draft | undefined;
  return {
    draft() {
      const module = isCostly(analysis) ? parse?.() : undefined;
      if (!module || 'problem' in module) return undefined;
      return (draft ??= {
        module,
        groundwork,
        reports,
        footprints: footprintsIn(file, analysis),
        runs: runsFrom(file, analysis),
      });
    },
    findingsOf(rule, options) {
      const findings = runRule(analysis, rule, options).get(file) ?? [];
      const refuted = doubtful.filter((finding) => !findings.some((other) => isSameFinding(other, finding)));
      reports.push({ rule, options, findings, refuted });
      return findings;
    },
  };
}
