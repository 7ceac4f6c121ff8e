// Gives a condition its truth on a cluster: by what the project shows, else by its name.
import { ownValue, perName } from '../../keys/collections.js';
import {
  guessComparison,
  guessFlag,
  isProbedClientName,
  mayHoldClusterClient,
  mayNameFlag,
  readsSetting,
  type FlagGuess,
} from '../../guesses/guards.js';
import { lastName } from '../../guesses/words.js';
import type { SourceModule } from '../../syntax/loader.js';
import { encloses, nameOf, unwrap } from '../../syntax/nodes.js';
import { outlineOf, type Write } from '../../syntax/outline.js';
import {
  alternatives,
  assume,
  choose,
  isNullish,
  NEVER,
  transform,
  type Call,
  type Plain,
  type Tracer,
  type Value,
} from '../../trace/index.js';
import { isUsedAsRedis } from '../discovery/receiver-evidence.js';
import { keptFlagsIn } from './kept-flags.js';
import { CLUSTER_ENABLED, searchOfInfo, SEARCHES_TEXT } from './server-answers.js';
import { COMPARED_WITH, isFlagText, readOf, settingOfComparison, type Read } from './settings.js';
import { EFFECTS, namesOfGuards, type ShownGuards } from './shown-guards.js';

/** Why a condition is taken for a guard. The last two are guesses, which cannot prove a call. */
type Basis = 'configuration' | 'client' | 'braces' | 'probe' | FlagGuess['strength'];

export interface Guard {
  readonly label: string;
  /** Its truth on a cluster. */
  readonly holds: boolean;
  readonly basis: Basis;
  /** A clause that says why. */
  readonly because: string;
}

export const isGuess = ({ basis }: Pick<Guard, 'basis'>): boolean => basis === 'likely' || basis === 'faint';

/**
 * What a run takes for granted. A verdict comes from a run on the configured `topology`. Runs that differ from it
 * show what the verdict hangs on.
 */
export interface Premises {
  readonly isClusterOn: boolean;
  /** `guesses` are all wrong; or every client is as it is built, and no setting picks a cluster client. */
  readonly reversed?: 'guesses' | 'clients';
}

/** Members that only a cluster client or its options have, and that code probes for. */
const ONLY_OF_CLUSTER = /^(masters|getMasters|getSlotMaster|startupNodes|rootNodes)$/;
/** Members of a cluster client that other things have too. */
const ALSO_OF_CLUSTER = /^(nodes|slots|isCluster)$/;

export const mayBeGuard = perName(
  (name) => mayNameFlag(name) || ONLY_OF_CLUSTER.test(name) || ALSO_OF_CLUSTER.test(name),
);

const ownerIn = (path: string): string => path.replace(/[?!]?\.[^.]*$/, '');

const moduleOf = ({ context, observed }: Tracer): SourceModule | undefined =>
  context.frame.closure?.scope.module ?? observed?.module;

function keptFlagsOf(tracer: Tracer): readonly string[] {
  const module = moduleOf(tracer);
  return module ? keptFlagsIn(module) : [];
}

function probesClient(tracer: Tracer, path: string): boolean {
  const [owner, member] = [ownerIn(path), lastName(path)];
  if (owner === path) return false;
  const module = moduleOf(tracer);
  const isClient = (): boolean =>
    isProbedClientName(owner) || (module !== undefined && isUsedAsRedis(module, lastName(owner)));
  return ONLY_OF_CLUSTER.test(member) || (ALSO_OF_CLUSTER.test(member) && isClient());
}

const asGuessed = (label: string, guess: FlagGuess | undefined): Guard | undefined =>
  guess && {
    label,
    holds: guess.holds,
    basis: guess.strength,
    because:
      guess.strength === 'sure'
        ? 'it names both Redis and a cluster (a guess)'
        : 'it names a cluster (a guess, which proves nothing)',
  };

/** The assignments that give a variable or a field called `cluster` a client or the like, and show it to be no flag. */
function constructionsOf(tracer: Tracer, path: string): Write[] {
  const [module, name] = [moduleOf(tracer), lastName(path)];
  if (!module || !mayHoldClusterClient(name)) return [];
  return (outlineOf(module).writes.get(path.includes('.') ? `.${name}` : name) ?? []).filter(
    ({ node, target }) =>
      (target.type !== 'MemberExpression' || (nameOf(target.object) ?? 'this') === lastName(ownerIn(path))) &&
      node.type === 'AssignmentExpression' &&
      /^(New|Call|Await)Expression$/.test(unwrap(node.right).type),
  );
}

/** On a cluster, the variable for its client is set. */
const asBuilt = (tracer: Tracer, value: Value): Value =>
  tracer.lazy(() =>
    alternatives(tracer, value).some(({ kind }) => kind === 'native')
      ? transform(tracer, value, (plain) => (isNullish(plain) ? NEVER : plain))
      : value,
  );

const mayBeFlag = (choice: Plain): boolean =>
  choice.kind === 'unknown'
    ? choice.packageName !== 'cluster' && choice.origin !== 'reply'
    : choice.kind === 'constant' && (typeof choice.value !== 'string' || isFlagText(choice.value));

export class Flags {
  /** The guards that evaluation has asked for their truth, with their own values. */
  readonly used = new Map<string, Guard & { readonly value?: Value }>();
  private readonly names: ReadonlySet<string>;
  private probesRead = 0;

  constructor(
    protected readonly tracer: Tracer,
    private readonly premises: Premises,
    private readonly shown: ShownGuards,
  ) {
    this.names = new Set(namesOfGuards(shown));
  }

  /** Whether `read` may have something to say about a variable, a member or a function of this name. */
  knows(name: string, isCalled: boolean): boolean {
    return (
      mayBeGuard(name) ||
      this.names.has(name) ||
      keptFlagsOf(this.tracer).some((path) => lastName(path) === name) ||
      (isCalled && (readsSetting(name) || SEARCHES_TEXT.test(name)))
    );
  }

  read(expression: string, value: Value, call?: Call): Value {
    const { tracer } = this;
    const search = call && searchOfInfo(tracer, call);
    if (search) {
      const asked = {
        label: call.label,
        holds: true,
        basis: 'probe',
        because: 'it asks the server',
      } as const;
      return choose(this.assume(asked), search(true), search(false));
    }
    const read = readOf(tracer, expression, value, call);
    const guard = this.guardOf(read);
    if (!guard) return value;
    if (guard.basis === 'probe') this.probesRead++;
    const constructions = call ? [] : constructionsOf(tracer, read.path);
    if (constructions.length === 0) return tracer.lazy(() => this.asFlag(guard, value));
    const { closure } = tracer.context.frame;
    const isBuilding = constructions.some(({ node }) => !closure || encloses(closure.node, node));
    return this.premises.isClusterOn && !isBuilding ? asBuilt(tracer, value) : value;
  }

  compare(subject: string, text: string, enumName?: string): Value | undefined {
    const guard = this.guardOfComparison(subject, text, enumName);
    return guard && this.assume(guard);
  }

  assume(guard: Guard, value?: Value): Value {
    return assume(this.use(guard, value), guard.label);
  }

  protected truthOf(guard: Guard): boolean {
    const { isClusterOn, reversed } = this.premises;
    const isReversed =
      reversed === 'guesses' ? isGuess(guard) : reversed === 'clients' && guard.basis === 'client';
    return guard.holds === (isClusterOn !== isReversed);
  }

  /** Where a name and its use are plainly at odds, the sides have been swapped, which is a fault. */
  private byEvidence(
    label: string,
    settings: readonly string[],
    guess: FlagGuess | undefined,
  ): Guard | undefined {
    const [effect] = settings.flatMap((setting) => ownValue(this.shown, setting) ?? []);
    if (!effect) return asGuessed(label, guess);
    const { basis, holds } = EFFECTS[effect];
    if (basis === 'workers') return guess?.strength === 'sure' ? asGuessed(label, guess) : undefined;
    if (guess?.holds === !holds && (basis === 'braces' || guess.strength === 'sure'))
      return asGuessed(label, guess);
    return { label, holds, basis, because: `it ${effect}` };
  }

  protected guardOf({ path, settings }: Read): Guard | undefined {
    const name = lastName(path);
    if (name === CLUSTER_ENABLED)
      return { label: path, holds: true, basis: 'probe', because: 'it asks the server' };
    if (mayBeGuard(name) && probesClient(this.tracer, path))
      return { label: path, holds: true, basis: 'probe', because: 'it tests the client' };
    if (keptFlagsOf(this.tracer).includes(path))
      return {
        label: path,
        holds: true,
        basis: 'probe',
        because: 'it is set where a cluster client is built',
      };
    return this.byEvidence(path, settings, guessFlag(path));
  }

  protected guardOfComparison(subject: string, text: string, enumName?: string): Guard | undefined {
    const setting = settingOfComparison(subject, text);
    if (setting === undefined) return undefined;
    const label = `${subject} === '${text}'`;
    if (subject.endsWith('constructor.name') && text === 'Cluster')
      return { label, holds: true, basis: 'probe', because: 'it tests the client' };
    const own = this.byEvidence(label, [setting], guessComparison(subject, text, enumName));
    if (own && !isGuess(own)) return own;
    // It is in one mode on a cluster, and so in no other.
    const start = setting.slice(0, setting.indexOf(COMPARED_WITH) + COMPARED_WITH.length);
    const modes = Object.keys(this.shown).filter((other) => other.startsWith(start));
    const mode = modes
      .map((other) => this.byEvidence(label, [other], undefined))
      .find((guard) => guard?.holds);
    return mode ? { ...mode, holds: false, because: 'another mode is the one for a cluster' } : own;
  }

  private use(guard: Guard, value?: Value): boolean {
    this.used.set(guard.label, { ...guard, value });
    return this.truthOf(guard);
  }

  /** A value beats its name: one that is settled already stays so, and an object or a function is no flag. */
  private asFlag(named: Guard, value: Value): Value {
    const { tracer, probesRead } = this;
    const choices = alternatives(tracer, value);
    const testsClient = named.basis === 'likely' && this.probesRead > probesRead;
    const guard: Guard = testsClient ? { ...named, basis: 'probe', because: 'it tests the client' } : named;
    const [only] = choices.length === 1 ? choices : [];
    if (!choices.every(mayBeFlag) || (only?.kind === 'unknown' && only.assumed !== undefined)) return value;
    const isFixed = only?.kind === 'constant' && typeof only.value !== 'string';
    if (isFixed && Boolean(only.value) === guard.holds && isGuess(guard))
      return assume(guard.holds, guard.label);
    // A constant that no name calls a flag keeps the cluster switched off.
    if (isFixed && guard.basis === 'client' && !guessFlag(guard.label)) return value;
    const truth = this.use(guard, value);
    // Settings for each environment: the one whose flag is on has its other values too.
    if (!only && choices.every((choice) => choice.kind === 'constant' && typeof choice.value !== 'string'))
      tracer.assumptions.push({ test: value, holds: truth });
    return only?.kind === 'unknown'
      ? { ...only, hole: tracer.identities.holeOf(only), members: undefined, assumed: truth }
      : assume(truth, guard.label);
  }
}

/** Notes the settings that a test reads, and takes one of them for a guard, to see whether it decides the test. */
export class ProbingFlags extends Flags {
  constructor(
    tracer: Tracer,
    private readonly settings: Set<string>,
    private readonly forced?: readonly [setting: string, truth: boolean],
  ) {
    super(tracer, { isClusterOn: true }, {});
  }

  override knows(): boolean {
    return true;
  }

  protected override guardOf({ path, settings }: Read): Guard | undefined {
    for (const setting of settings) this.settings.add(setting);
    const [setting = '', holds = false] = this.forced ?? [];
    return settings.includes(setting) ? { label: path, holds, basis: 'client', because: '' } : undefined;
  }

  protected override guardOfComparison(subject: string, text: string): Guard | undefined {
    const setting = settingOfComparison(subject, text);
    return setting === undefined ? undefined : this.guardOf({ path: subject, settings: [setting] });
  }
}
