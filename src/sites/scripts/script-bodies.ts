// Runs a script's Lua on the keys and arguments of one call, and judges the keys that it touches.
import { LIMITS } from '../../limits.js';
import { factsOf } from '../../keys/condition.js';
import { findTag } from '../../keys/hash-tag.js';
import { hidingHoles } from '../../keys/hidden-tags.js';
import {
  constantText,
  holesOf,
  placeId,
  show,
  signature,
  type Hole,
  type Pattern,
} from '../../keys/pattern.js';
import type { ScriptRun } from '../../lua/script.js';
import { ABSENT, stringOf } from '../../trace/index.js';
import type { Reachability } from '../record/reachability.js';
import { prefixOption } from '../../redis/dialects.js';
import type { Handle } from '../record/handle.js';
import { candidatesOf, NO_PREFIX, type KeyCandidate } from '../record/keys.js';
import { recordOpenScript } from '../record/inventory.js';
import type { Site, Verdict } from '../model.js';
import { reasonFor, REASONS } from '../record/reasons.js';
import { fails, PROVED, unproved, type Draft, type Recorder } from '../record/recorder.js';
import type { Request } from '../arguments/requests.js';
import { recordLuaCommands } from './lua-commands.js';
import { judgeNodeCommands } from './node-commands.js';
import { digestOf } from './script-loads.js';
import { runVariants, type VariantRun } from './script-variants.js';
import { sourcesOf, type ScriptRequest } from './scripts.js';
import { refuse } from '../server/refusals.js';
import type { Arguments } from '../arguments/arguments.js';

/** Running this much Lua takes about as long as one step of the evaluator. */
const CHARACTERS_PER_STEP = 4;

type Undeclared = NonNullable<Site['undeclared']>;

/** Where a script runs. */
interface Setting {
  /** The code has picked the node. */
  readonly isOnNode: boolean;
  /** The server, if it refuses every key that is not in KEYS. */
  readonly refusedBy?: string;
}

function settingOf({ server }: Recorder, { handle }: Draft, source: Pattern): Setting {
  const isStrict = server.allowsUndeclaredKeysAfter?.test(show(source)) === false;
  return { isOnNode: handle?.client.mode === 'node', refusedBy: isStrict ? server.title : undefined };
}

function judgeRun(
  run: ScriptRun,
  declared: readonly KeyCandidate[],
  given: Reachability,
  { isOnNode, refusedBy }: Setting,
): { verdict: Verdict; undeclared: Undeclared } {
  if ('problem' in run)
    return { verdict: unproved(`The Lua cannot be followed: ${run.problem}.`), undeclared: [] };
  const undeclared = run.commands.flatMap(({ line, keys }) =>
    keys.filter((key) => !key.declared).map(({ pattern }) => ({ line, key: pattern })),
  );
  const mayBeUndeclared = (key: Pattern): boolean =>
    constantText(key) !== '' && !declared.some(({ pattern }) => signature(pattern) === signature(key));
  const [past] = run.pastCount;
  const verdicts = undeclared.map(({ line, key }): Verdict => {
    if (refusedBy !== undefined && mayBeUndeclared(key))
      return fails({ kind: 'undeclared-key', line, key, refusedBy });
    // What a scan finds on the node that runs the script is on that node.
    if (isOnNode && holesOf(key).some(({ origin }) => origin === 'scan')) return PROVED;
    // An argument that is left empty stands for "no key", and the script's test of that may hang on another.
    if (constantText(key) === '') return unproved(REASONS.scriptBranch);
    const comparison =
      declared[0] &&
      given.judge([declared[0].pattern, key].map((pattern) => ({ pattern, when: true, iterations: [] })));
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

/** No client has a prefix unless some file names the option. */
const mayHavePrefix = ({ project }: Recorder, { dialects }: Handle): boolean =>
  dialects
    .flatMap((dialect) => prefixOption(dialect) ?? [])
    .some((option) => project.filesMentioning(option).length > 0);

/** A client that is handed in may turn out to put a prefix before KEYS, which the script's own keys then lack. */
function prefixHoles(recorder: Recorder, { handle }: Draft, undeclared: Undeclared): Hole[] {
  if (!handle) return [];
  const mayMatter = ({ key }: Undeclared[number]): boolean =>
    !findTag(key) || mayHavePrefix(recorder, handle);
  if (!undeclared.some(mayMatter)) return [];
  return [
    ...(handle.holder ? recorder.tracer.identities.holesIn(handle.holder) : []),
    ...recorder.prefixOf(handle).holes,
  ];
}

function judgeVariantRuns(
  recorder: Recorder,
  draft: Draft,
  variantRuns: readonly VariantRun[],
  setting: Setting,
): void {
  const judged = variantRuns.map((variantRun) => ({
    ...variantRun,
    ...judgeRun(variantRun.run, variantRun.keys, draft.given.and(variantRun.when), setting),
  }));
  const failsAlways = judged.every(({ verdict }) => verdict.status === 'fails');
  for (const { when, keys, verdict, undeclared, ...variantRun } of judged) {
    const facts = factsOf(when);
    const isGuess =
      verdict.status === 'fails' &&
      (variantRun.isGuess || (!failsAlways && facts.some(({ uncertain }) => uncertain)));
    const touched = undeclared.flatMap(({ key }) =>
      verdict.status === 'fails' ? hidingHoles(key).map(({ hole }) => hole) : holesOf(key),
    );
    const holes = verdict.status === 'proved' ? [] : [...facts.map(({ subject }) => subject), ...touched];
    holes.push(...prefixHoles(recorder, draft, undeclared));
    const isFinal =
      verdict.status === 'unproved' && 'wasStopped' in variantRun.run && variantRun.run.wasStopped;
    recorder.site(
      { ...draft, keys, undeclared, holes, isFinal, given: draft.given.and(when) },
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
  if (!call.given.mayBeReached) return;
  if (
    recorder.server.refusesScriptsWithoutKeys &&
    args.keys?.length === 0 &&
    request.command.startsWith('eval')
  )
    refuse(
      recorder,
      { ...call, operation: 'A script without a key' },
      'Pass a key in KEYS, even one that it does not use',
    );
  // Where KEYS itself crosses, the script never starts, and that is the one fault to report.
  const isRefused = call.given.judge(call.keys).status === 'crosses';
  const { sources, functionName } = luaOf(recorder, handle, request, args, call);
  const draft = { ...call, kind: 'script-body', lua: digestOf(sources) } as const;
  if (sources.length === 0) {
    const holes = args.leading.flatMap(({ value }) => tracer.identities.holesIn(value));
    recordOpenScript(recorder, `lua ${placeId(call.place)}`, holes);
    if (!isRefused) recorder.site({ ...draft, keys: [], holes }, unproved(REASONS.luaNotFound));
  }
  const prefix = request.isPrefixed ? recorder.prefixOf(handle) : NO_PREFIX;
  const spellings = (args.keys ?? []).map((entry) => candidatesOf(tracer, [entry], prefix, draft.place));
  for (const source of sources) {
    const { variantRuns, isComplete } = runVariants(
      tracer,
      { source, functionName, keys: spellings, argv: args.others, draft },
      isRefused ? 1 : LIMITS.scriptVariants,
    );
    recorder.extraSteps += (variantRuns.length * show(source).length) / CHARACTERS_PER_STEP;
    for (const variantRun of variantRuns)
      recordLuaCommands(recorder, handle, variantRun.run, args.others, draft.place);
    if (isRefused) continue;
    judgeVariantRuns(recorder, draft, variantRuns, settingOf(recorder, draft, source));
    for (const variantRun of variantRuns) judgeNodeCommands(recorder, draft, variantRun);
    if (!isComplete) recorder.site(draft, unproved(reasonFor({ kind: 'limit' })));
  }
}
