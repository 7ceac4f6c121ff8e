// Runs a script's Lua on the keys and arguments of one call, and judges the keys that it touches.
import { compareKeys } from '../keys/compare.js';
import { all, factsOf, type Condition } from '../keys/condition.js';
import { hidingHoles } from '../keys/hidden-tags.js';
import { holesOf, placeId, type Hole, type Pattern } from '../keys/pattern.js';
import { isPossible } from '../keys/solve.js';
import { runScript, type ScriptArgument, type ScriptRun } from '../lua/script.js';
import { conditionOfGuards } from '../trace/conditions.js';
import { patternsOf, stringOf } from '../trace/text.js';
import { ABSENT, peek, type Item } from '../trace/values.js';
import { recordCommands } from './commands.js';
import type { Handle } from './handle.js';
import { candidatesOf, NO_PREFIX, type KeyCandidate } from './keys.js';
import type { Site, Verdict } from './model.js';
import { reasonFor } from './reasons.js';
import { fails, PROVED, unproved, type Draft, type Recorder } from './recorder.js';
import type { Request } from './requests.js';
import { sourcesOf, type ScriptRequest } from './scripts.js';
import { isListLike, type Arguments } from './wire-arguments.js';

const MAX_VARIANTS = 4;

type Undeclared = NonNullable<Site['undeclared']>;

/** One consistent choice among the spellings of a call's keys and arguments. */
class Variant {
  readonly holes: Hole[] = [];
  constructor(public when: Condition) {}

  pick<T extends { readonly when: Condition }>(spellings: readonly T[]): T | undefined {
    const chosen = spellings.find(({ when }) => when === true || isPossible(all(this.when, when)));
    if (chosen && chosen.when !== true) {
      this.when = all(this.when, chosen.when);
      this.holes.push(...factsOf(chosen.when).map(({ subject }) => subject));
    }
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
    recorder.site(
      { ...draft, keys: [], holes },
      unproved(
        'The Lua of this script was not found. Keep it in a constant, or in a file that is read by a constant path.',
      ),
    );
  }
  const prefix = request.isPrefixed ? recorder.prefixOf(handle) : NO_PREFIX;
  const spellings = (args.keys ?? []).map((entry) => candidatesOf(tracer, [entry], prefix, draft.place));
  const seeds = spellings.find(({ length }) => length > 1)?.map(({ when }) => when) ?? [true];
  for (const source of sources.slice(0, MAX_VARIANTS)) {
    for (const seed of seeds.slice(0, MAX_VARIANTS)) {
      const variant = new Variant(draft.given.plain);
      if (!variant.pick([{ when: seed }])) continue;
      const keys = spellings.flatMap((choices) => variant.pick(choices) ?? []);
      const present = args.others.filter(({ when }) =>
        isPossible(all(variant.when, conditionOfGuards(tracer, when))),
      );
      const run = runScript({
        source,
        functionName,
        keys,
        argv: present.map((entry) => () => lazyArgument(recorder, variant, entry, draft)),
      });
      const commands = ('commands' in run ? run.commands : []).map(({ name, line, keys: own, values }) => ({
        name,
        place: draft.place,
        client: handle.client,
        values,
        luaLine: line,
        keys: own.map(({ pattern, repeated }) => ({ pattern, repeated, place: draft.place })),
      }));
      recordCommands(
        recorder,
        handle,
        `lua ${placeId(draft.place)}`,
        commands.filter((command) => command.keys.length > 0),
      );
      if (isRefused) continue;
      const { verdict, undeclared } = judgeRun(run, keys);
      const leansOnGuess = factsOf(variant.when).some(
        (fact) => fact.uncertain && !factsOf(draft.given.plain).includes(fact),
      );
      const touched = undeclared.flatMap(({ key }) =>
        verdict.status === 'fails' ? hidingHoles(key).map(({ hole }) => hole) : holesOf(key),
      );
      const holes = verdict.status === 'proved' ? [] : [...variant.holes, ...touched];
      const doubted = leansOnGuess
        ? { ...handle, doubt: 'The keys of the script depend on a branch that the source does not settle.' }
        : handle;
      recorder.site(
        { ...draft, handle: doubted, keys, undeclared, holes, given: draft.given.and(variant.when) },
        verdict,
      );
    }
  }
}
