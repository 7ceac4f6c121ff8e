// Numbered databases, of which a cluster has only the first.
import { all } from '../../keys/condition.js';
import { constantText, holesOf } from '../../keys/pattern.js';
import { isPossible } from '../../keys/solve.js';
import { withPrefilter } from '../../project/project.js';
import {
  alternatives,
  constant,
  numberOf,
  peek,
  readOwn,
  patternsOf,
  type Value,
} from '../../trace/index.js';
import { REDIS_WORDS } from '../discovery/receiver-evidence.js';
import { decidingHoles, optionOf } from '../record/keys.js';
import type { Verdict } from '../model.js';
import { REASONS } from '../record/reasons.js';
import { fails, PROVED, unproved, type Draft, type Recorder } from '../record/recorder.js';

/** Without such an option anywhere, there is no point in asking every caller of a client factory. */
const NAMES_DATABASE = withPrefilter(
  /\b(?:db|database|databaseId)['"]?: (?:[1-9]\d?\b|[^\n]{0,40}REDIS)/,
  REDIS_WORDS,
);

/** Records a site for a value that picks a database. `option` names it when it comes from options. */
export function judgeDatabase(
  recorder: Recorder,
  draft: Omit<Draft, 'kind'>,
  value: Value,
  option = '',
): void {
  if (recorder.server.hasDatabases) return;
  const { spellings, holes } = optionOf(recorder, value, option, draft.place);
  const possible = spellings.filter(
    ({ pattern, when }) => pattern.length > 0 && isPossible(all(when, draft.given.plain)),
  );
  const other = possible.find(({ pattern }) => Number(constantText(pattern) ?? 0) !== 0);
  const unknown = possible.flatMap(({ pattern }) => holesOf(pattern));
  let verdict: Verdict = PROVED;
  if (other) verdict = fails({ kind: 'database', database: constantText(other.pattern) });
  else if (unknown[0]) verdict = unproved(REASONS.database(unknown[0]));
  else if (
    option !== '' &&
    (holes.length === 0 || recorder.project.filesMatching(NAMES_DATABASE).length === 0)
  )
    return;
  const deciding = decidingHoles(possible);
  recorder.site({ ...draft, kind: 'unsupported', holes: [...holes, ...unknown, ...deciding] }, verdict);
}

/** Options that are not a client's own count only where they plainly name a database. */
export function judgeFixedDatabase(recorder: Recorder, draft: Omit<Draft, 'kind'>, options: Value): void {
  const { tracer } = recorder;
  const known = peek(options);
  const database = known.kind === 'dictionary' ? (numberOf(tracer, readOwn(tracer, known, 'db')) ?? 0) : 0;
  if (database !== 0) judgeDatabase(recorder, draft, constant(database));
}

export function judgeDatabaseInUrl(recorder: Recorder, draft: Omit<Draft, 'kind'>, url: Value): void {
  const { tracer } = recorder;
  const database = alternatives(tracer, url)
    .filter(({ kind }) => kind === 'text' || kind === 'constant')
    .flatMap((value) => patternsOf(tracer, value, draft.place))
    .map(({ pattern }) => /[^/]?\/(\d+)(\?|$)/.exec(constantText(pattern.slice(-1)) ?? '')?.[1])
    .find((number) => Number(number) > 0);
  if (database) judgeDatabase(recorder, draft, constant(database));
}
