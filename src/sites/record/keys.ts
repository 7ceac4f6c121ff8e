// From the values that a call passes as keys to the patterns that the verdict works on.
import { LIMITS } from '../../limits.js';
import { isNamedLikePrefixOption } from '../../guesses/options.js';
import { isUnresolved } from '../../index/exports.js';
import { all, factsOf } from '../../keys/condition.js';
import { hashedPart } from '../../keys/hash-tag.js';
import { withPrefix } from '../../keys/hidden-tags.js';
import type { Repetition } from '../../keys/holes.js';
import { holesOf, signature, type Hole, type Pattern, type Place } from '../../keys/pattern.js';
import { isPossible } from '../../keys/solve.js';
import type { Candidate } from '../../keys/verdict.js';
import type { Project } from '../../project/project.js';
import {
  conditionOfConstraints,
  distribute,
  isNullish,
  knownOfEach,
  loopsOf,
  NEVER,
  patternsOf,
  peek,
  text,
  unknown,
  unlessTooCostly,
  type Item,
  type Iteration,
  type Tracer,
  type Unknown,
  type Value,
} from '../../trace/index.js';
import { SLOT } from '../guards/guards.js';
import type { Key } from '../model.js';
import { isInSettingsFile, isLoadedSettings, isNeverNamed } from '../discovery/settings-files.js';
import { maySetWithTag } from '../discovery/unseen-settings.js';

export interface KeyCandidate extends Candidate, Key {
  /** The key as the code passes it, before the client's prefix. */
  readonly passed: Pattern;
}

export interface Prefix {
  readonly spellings: readonly Pick<Candidate, 'pattern' | 'when'>[];
  /** The options that callers could set it through. */
  readonly holes: readonly Hole[];
  /** The options come from outside, so their user may set it. */
  readonly isOpen?: boolean;
}

export const NO_PREFIX: Prefix = { spellings: [{ pattern: [], when: true }], holes: [] };

/** Whether something other than the project's callers may have put an option in an object. */
function mayBeSetOutOfSight(project: Project, option: Unknown, options: Unknown, file: string): boolean {
  if (isLoadedSettings(options)) return isInSettingsFile(project, option.via, file);
  return option.isUncertain === true || option.origin === 'environment';
}

/** What the analysis gave up on, though no package or missing module is behind it. */
const isOwnButUnseen = (value: Unknown): boolean =>
  value.origin === 'unseen' && value.packageName === undefined && !isUnresolved(value);

/** Such an option need not be there at all, so no finding may take it for set. */
const asUnread = (option: Unknown): Unknown =>
  option.origin === 'unseen'
    ? option
    : unknown('unseen', option.label, {
        via: option.via,
        owner: option.owner,
        isUncertain: true,
        reason: 'it is set, if at all, outside the source',
      });

/**
 * The values of an option. Where it is just that option of an object which the user supplies, it has
 * its default, unless callers or the project's settings show otherwise.
 */
export function optionOf(
  { tracer, project }: { readonly tracer: Tracer; readonly project: Project },
  value: Value,
  option: string,
  place: Place,
  fallback: Value = text([]),
): Prefix {
  const holes: Hole[] = [];
  let isOpen = false;
  const isLibrary = (): boolean =>
    project.packageDirectory(place.file) === project.root && project.isPublished(place.file);
  const meant = distribute(tracer, value, (plain) => {
    // Where options may also be a client, any name reads as one of its methods.
    isOpen ||= plain.kind === 'native';
    if (plain.kind === 'native') return fallback;
    if (plain.kind !== 'unknown') return isNullish(plain) ? fallback : plain;
    if (isOwnButUnseen(plain) && isNamedLikePrefixOption(option) && isNeverNamed(project, option, place.file))
      return NEVER;
    if (plain.via !== option || !plain.owner) return plain;
    if (mayBeSetOutOfSight(project, plain, plain.owner, place.file)) return asUnread(plain);
    if (maySetWithTag(project, option, place.file)) return plain;
    holes.push(tracer.identities.holeOf(plain));
    // An application's own settings are not up to a user, even where they cannot be read.
    isOpen ||= plain.origin === 'input' || isLibrary();
    return NEVER;
  });
  return { spellings: patternsOf(tracer, meant === NEVER ? fallback : meant, place), holes, isOpen };
}

/** Whether elements that were grouped by `slot(other)` give keys that are hashed by the same text as `other`. */
function isSlotOf(
  tracer: Tracer,
  group: Value,
  keys: readonly { pattern: Pattern }[],
  place: Place,
): boolean {
  const slot = peek(group);
  const other = slot.kind === 'unknown' && slot.via === SLOT ? slot.from?.[0] : undefined;
  if (!other) return true;
  const grouped = new Set(
    patternsOf(tracer, other, place).map(({ pattern }) => signature(hashedPart(pattern))),
  );
  return keys.some(({ pattern }) => grouped.has(signature(hashedPart(pattern))));
}

/** The repetitions that may bring another slot in each iteration. */
function iterationsOf(
  tracer: Tracer,
  repetitions: readonly Iteration[],
  keys: readonly { pattern: Pattern }[],
  place: Place,
): Repetition[] {
  return repetitions.flatMap(({ loops, groupedBy }) => {
    if (!groupedBy) return [{ loops }];
    const holes = tracer.identities.holesIn(groupedBy);
    const isOneSlot = holes.some(({ via }) => via === SLOT) && isSlotOf(tracer, groupedBy, keys, place);
    return isOneSlot ? [] : [{ loops, groupedBy: holes }];
  });
}

/** All missing values are one object, though they may stand for different keys. */
const sourceOf = (value: Value): Value | undefined => (isNullish(peek(value)) ? undefined : peek(value));

export function candidatesOf(
  tracer: Tracer,
  items: readonly Item[],
  prefix: Prefix,
  call: Place,
): KeyCandidate[] {
  return items.flatMap(({ value, when: constraints, iterations: repetitions, place = call }) => {
    const pathCondition = conditionOfConstraints(tracer, [
      ...constraints,
      ...knownOfEach(tracer, loopsOf({ iterations: repetitions })),
    ]);
    const spellings = unlessTooCostly(
      tracer,
      value,
      (LIMITS.steps - tracer.steps) / 2,
      (key) => patternsOf(tracer, key, place),
      loopsOf({ iterations: repetitions }),
    );
    const iterations = iterationsOf(tracer, repetitions, spellings, place);
    return spellings.flatMap((key) =>
      prefix.spellings.flatMap((start) => {
        const when = all(pathCondition, key.when, start.when);
        const pattern = withPrefix(
          start.pattern.filter((piece) => piece.hole ?? piece.text),
          key.pattern,
        );
        return isPossible(when)
          ? [
              {
                pattern,
                passed: key.pattern,
                source: spellings.length > 1 ? tracer.identities.of(value) : sourceOf(value),
                when,
                whenSent: pathCondition,
                iterations,
                place,
                repeated: repetitions.length > 0,
              },
            ]
          : [];
      }),
    );
  });
}

export const keyOf = ({ pattern, place, repeated }: Key): Key => ({ pattern, place, repeated });

/** The holes that decide which spelling some keys have. */
export function decidingHoles(keys: readonly Pick<Candidate, 'when'>[]): Hole[] {
  const facts = factsOf(all(...keys.map(({ when }) => when)));
  return [...new Set(facts.flatMap(({ subject, other = [] }) => [subject, ...holesOf(other)]))];
}
