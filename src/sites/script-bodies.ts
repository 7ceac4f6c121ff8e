// Runs a script's Lua on the keys and arguments of one call, and judges the keys that it touches.
import { compareKeys } from '../keys/compare.js';
import { all, factsOf, type Condition } from '../keys/condition.js';
import { hidingHoles } from '../keys/hidden-tags.js';
import { fill, holesOf, placeId, type Pattern, type Place } from '../keys/pattern.js';
import { isPossible } from '../keys/solve.js';
import { runScript, type ScriptArgument, type ScriptCall, type ScriptRun } from '../lua/script.js';
import { patternsOf, stringOf } from '../trace/text.js';
import { ABSENT, peek, unknown, type Item } from '../trace/values.js';
import { recordCommands } from './commands.js';
import type { Handle } from './handle.js';
import { candidatesOf, NO_PREFIX, type KeyCandidate } from './keys.js';
import type { Site, Verdict } from './model.js';
import { reasonFor, REASONS } from './reasons.js';
import { fails, PROVED, unproved, type Draft, type Recorder } from './recorder.js';
import type { Request } from './requests.js';
import { sourcesOf, type ScriptRequest } from './scripts.js';
import { isListLike, type Arguments } from './wire-arguments.js';

const MAX_VARIANTS = 16;

type Undeclared = NonNullable<Site['undeclared']>;

/** One consistent choice among the spellings of a call's keys and arguments. */
class Variant {
  /** The choices that it passed over, each the start of another variant. */
  readonly others: Condition[] = [];

  constructor(
    private readonly given: Condition,
    public when: Condition,
  ) {}

  pick<T extends { readonly when: Condition }>(spellings: readonly T[]): T | undefined {
    const [chosen, ...rest] = spellings.filter(
      ({ when }) => when === true || isPossible(all(this.given, this.when, when)),
    );
    this.others.push(...rest.map(({ when }) => all(this.when, when)));
    if (chosen && rest.length > 0) this.when = all(this.when, chosen.when);
    return chosen;
  }
}

function lazyArgument({ tracer }: Recorder, variant: Variant, entry: Item, draft: Draft): ScriptArgument {
  const known = peek(entry.value);
  let pattern: Pattern | undefined;
  return {
    repeated:
      entry.rounds.length > 0 ||
      entry.when.length > 0 ||
      (known.kind === 'unknown' && isListLike(known, false)),
    get pattern(): Pattern {
      if (pattern) return pattern;
      const spellings = patternsOf(tracer, entry.value, entry.place ?? draft.place);
      // Flags and numbers only pick branches, and the Lua can as well take both.
      const isPlainValue =
        spellings.length > 1 &&
        !spellings.some(
          (own) =>
            /[:{]/.test(fill(own.pattern, () => '')) ||
            own.pattern.some(({ hole }) => hole && /key|prefix/i.test(hole.label)),
        );
      if (isPlainValue)
        return (pattern = [
          {
            hole: tracer.identities.holeOf(unknown('input', 'ARGV', { from: [entry.value] })),
            place: draft.place,
          },
        ]);
      // A spelling without holes, such as a default prefix, is the one that can give a witness.
      pattern =
        variant.pick(spellings.toSorted((a, b) => holesOf(a.pattern).length - holesOf(b.pattern).length))
          ?.pattern ?? [];
      return pattern;
    },
  };
}

function judgeRun(
  run: ScriptRun,
  declared: readonly KeyCandidate[],
): { verdict: Verdict; undeclared: Undeclared } {
  if ('problem' in run)
    return { verdict: unproved(`The script cannot be read: ${run.problem}.`), undeclared: [] };
  const undeclared = run.commands.flatMap(({ line, keys }) =>
    keys.filter((key) => !key.declared).map(({ pattern }) => ({ line, key: pattern })),
  );
  const [past] = run.pastCount;
  const verdicts = undeclared.map(({ line, key }): Verdict => {
    const comparison = declared[0] && compareKeys(declared[0].pattern, key);
    if (comparison?.status === 'same') return PROVED;
    if (comparison?.status === 'unproved')
      return unproved(
        `Line ${line} of the script uses a key that is not in KEYS. ${reasonFor(comparison.doubt)}`,
      );
    return fails({ kind: 'undeclared-key', line, key, witness: comparison?.witness });
  });
  if (past) verdicts.unshift(fails({ kind: 'key-past-count', ...past, count: declared.length }));
  if (run.flags.includes('no-cluster')) verdicts.unshift(fails({ kind: 'no-cluster-flag' }));
  verdicts.push(...run.doubts.map((doubt) => unproved(`The script's keys are not all known: ${doubt}.`)));
  const worst =
    verdicts.find(({ status }) => status === 'fails') ?? verdicts.find(({ status }) => status === 'unproved');
  return { verdict: worst ?? PROVED, undeclared };
}

function luaOf(
  recorder: Recorder,
  handle: Handle,
  request: Request | ScriptRequest,
  args: Arguments,
  draft: Draft,
): { sources: Pattern[]; functionName?: string } {
  if ('script' in request) return { sources: request.script.source ? [request.script.source] : [] };
  const script = args.leading[0]?.value ?? ABSENT;
  if (!request.command.startsWith('fcall'))
    return { sources: sourcesOf(recorder.tracer, script, draft.place) };
  const functionName = stringOf(recorder.tracer, script) ?? '';
  const source = recorder.definitions.lookUp('library', functionName, handle, draft.place)?.source;
  return { sources: source ? [source] : [], functionName };
}

interface Outcome {
  readonly when: Condition;
  readonly keys: readonly KeyCandidate[];
  readonly run: ScriptRun;
}

/** Runs the Lua once for each way of spelling the keys and the arguments that it reads. */
function runVariants(
  recorder: Recorder,
  script: Pick<ScriptCall, 'source' | 'functionName'>,
  spellings: readonly KeyCandidate[][],
  argv: readonly Item[],
  draft: Draft,
  limit: number,
): { outcomes: Outcome[]; isComplete: boolean } {
  const pending: Condition[] = [true];
  const outcomes: Outcome[] = [];
  for (const seed of pending) {
    if (outcomes.length >= limit) return { outcomes, isComplete: false };
    const variant = new Variant(draft.given.plain, seed);
    const keys = spellings.flatMap((choices) => variant.pick(choices) ?? []);
    const keyChoices = variant.others.length;
    const run = runScript({
      ...script,
      keys,
      argv: argv
        .map((entry) => lazyArgument(recorder, variant, entry, draft))
        .map((argument) => () => argument),
    });
    outcomes.push({ when: variant.when, keys, run });
    // A script that keeps to KEYS does so however they are spelled.
    const keepsToKeys =
      'commands' in run && run.commands.every((command) => command.keys.every(({ declared }) => declared));
    pending.push(...variant.others.slice(keepsToKeys ? keyChoices : 0));
  }
  return { outcomes, isComplete: true };
}

function recordLuaCommands(recorder: Recorder, handle: Handle, { run }: Outcome, place: Place): void {
  const commands = ('commands' in run ? run.commands : []).map(({ name, line, keys, values }) => ({
    name,
    place,
    client: handle.client,
    values,
    luaLine: line,
    keys: keys.map(({ pattern, repeated }) => ({ pattern, repeated, place })),
  }));
  recordCommands(
    recorder,
    handle,
    `lua ${placeId(place)}`,
    commands.filter(({ keys }) => keys.length > 0),
  );
}

function judgeOutcomes(recorder: Recorder, draft: Draft, outcomes: readonly Outcome[]): void {
  const judged = outcomes.map((outcome) => ({ ...outcome, ...judgeRun(outcome.run, outcome.keys) }));
  const failsAlways = judged.every(({ verdict }) => verdict.status === 'fails');
  for (const { when, keys, verdict, undeclared } of judged) {
    const facts = factsOf(when);
    const isGuess = verdict.status === 'fails' && !failsAlways && facts.some(({ uncertain }) => uncertain);
    const touched = undeclared.flatMap(({ key }) =>
      verdict.status === 'fails' ? hidingHoles(key).map(({ hole }) => hole) : holesOf(key),
    );
    const holes = verdict.status === 'proved' ? [] : [...facts.map(({ subject }) => subject), ...touched];
    recorder.site(
      { ...draft, keys, undeclared, holes, given: draft.given.and(when) },
      isGuess ? unproved(REASONS.scriptBranch) : verdict,
    );
  }
}

export function judgeScriptBody(
  recorder: Recorder,
  handle: Handle,
  request: Request | ScriptRequest,
  args: Arguments,
  call: Draft & { keys: readonly KeyCandidate[] },
): void {
  const { tracer } = recorder;
  const draft = { ...call, kind: 'script-body' } as const;
  if (!draft.given.mayBeReached) return;
  // Where KEYS itself crosses, the script never starts, and that is the one fault to report.
  const isRefused = call.given.judge(call.keys).status === 'crosses';
  const { sources, functionName } = luaOf(recorder, handle, request, args, draft);
  if (sources.length === 0 && !isRefused) {
    const holes = args.leading.flatMap(({ value }) => tracer.identities.holesIn(value));
    recorder.site({ ...draft, keys: [], holes }, unproved(REASONS.luaNotFound));
  }
  const prefix = request.isPrefixed ? recorder.prefixOf(handle) : NO_PREFIX;
  const spellings = (args.keys ?? []).map((entry) => candidatesOf(tracer, [entry], prefix, draft.place));
  for (const source of sources) {
    const { outcomes, isComplete } = runVariants(
      recorder,
      { source, functionName },
      spellings,
      args.others,
      draft,
      isRefused ? 1 : MAX_VARIANTS,
    );
    for (const outcome of outcomes) recordLuaCommands(recorder, handle, outcome, draft.place);
    if (isRefused) continue;
    judgeOutcomes(recorder, draft, outcomes);
    if (!isComplete) recorder.site(draft, unproved(reasonFor({ kind: 'limit' })));
  }
}
