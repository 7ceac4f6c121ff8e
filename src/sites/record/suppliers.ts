// Whose callers could change the verdict on a site.
import { factsOf } from '../../keys/condition.js';
import { findTag, hashedPart } from '../../keys/hash-tag.js';
import { isIdName, isSettingName } from '../../guesses/keys.js';
import { hidingHoles, isWholeKey } from '../../keys/hidden-tags.js';
import { constantText, holesOf, isHole, type Hole, type Pattern } from '../../keys/pattern.js';
import { encloses, isClass } from '../../syntax/nodes.js';
import type { Routine } from '../../syntax/outline.js';
import { decidingHoles, type KeyCandidate } from './keys.js';
import type { Key, Verdict } from '../model.js';
import type { Handle } from './handle.js';
import type { SiteObservation } from './observations.js';
import type { Draft, Recorder } from './recorder.js';

export function passingOn(recorder: Recorder, keys: readonly KeyCandidate[]): SiteObservation['passesOn'] {
  const isFromCaller = ({ passed }: KeyCandidate): boolean => passed.at(-1)?.hole?.origin === 'input';
  if (keys.length === 0 || !keys.every(isFromCaller)) return undefined;
  // Keys that come from different functions, such as a method and its constructor, are joined here.
  const origins = keys.map(({ passed }) => recorder.suppliersOf(holesOf(passed.slice(-1)))[0]);
  if (new Set(origins.filter(Boolean)).size > 1) return undefined;
  return keys.every(({ passed }) => isWholeKey(passed.filter((piece) => isHole(piece) || piece.text !== '')))
    ? 'whole'
    : 'prefixed';
}

/** Whether a routine is a constructor, or a function that another is written in. */
const isAround = (outer: Routine, inner: Routine | undefined): boolean =>
  isClass(outer.node) || (outer.module === inner?.module && encloses(outer.node, inner.node));

function isSetting(recorder: Recorder, hole: Hole): boolean {
  if (isSettingName(hole.label)) return true;
  const { observed } = recorder.tracer;
  return (
    !isIdName(hole.label) &&
    recorder.suppliersOf([hole]).some((routine) => routine !== observed && isAround(routine, observed))
  );
}

/** A proof falls with a caller that sets another prefix, if it rests on a tag in the prefix or on there being none. */
function suppliersOfProof(recorder: Recorder, { handle, holes = [], keys = [] }: Draft): Routine[] {
  // `{user:1}:a` and `user:1` share a slot only for as long as nothing stands before them.
  if (new Set(keys.map(({ pattern }) => findTag(pattern) === undefined)).size > 1)
    return recorder.suppliersOf(holes, handle);
  const prefix = handle && recorder.prefixOf(handle);
  const isTagged = prefix?.spellings.some(({ pattern }) => findTag(pattern));
  return recorder.suppliersOf(prefix && isTagged ? [...holes, ...prefix.holes] : holes);
}

const isOutOfReach = (recorder: Recorder, prefix: Pattern): boolean =>
  hidingHoles(prefix).some(
    ({ hole }) => hole.origin !== 'environment' && recorder.suppliersOf([hole]).length === 0,
  );

/** The holes that could bring a tag into a site's keys. Of a crossing, only the two keys that cross count. */
export function holesHidingTags(verdict: Verdict, keys: readonly Pick<Key, 'pattern'>[]): Hole[] {
  const atStake = verdict.status === 'fails' && verdict.fault.kind === 'crosses' ? verdict.fault.keys : keys;
  // No tag matches the empty key.
  if (atStake !== keys && atStake.some(({ pattern }) => constantText(pattern) === '')) return [];
  return atStake.flatMap(({ pattern }) => hidingHoles(pattern).map(({ hole }) => hole));
}

/** The result of code that was given up on is no clearer to any caller. */
function suppliersOfReceiver(recorder: Recorder, { holder }: Handle): Routine[] {
  const isGivenUp = holder?.kind === 'unknown' && (holder.isUncertain === true || holder.origin === 'unseen');
  return holder && !isGivenUp ? recorder.suppliersOfValues([holder]) : [];
}

export function suppliersFor(
  recorder: Recorder,
  draft: Draft,
  verdict: Verdict,
): Pick<SiteObservation, 'suppliers' | 'idSuppliers'> {
  const { status } = verdict;
  if (draft.isFinal) return { suppliers: [], idSuppliers: [] };
  // Until a caller shows the receiver to be a client, nothing else about the call matters.
  if (draft.handle?.isTentative)
    return {
      suppliers: status === 'proved' ? [] : suppliersOfReceiver(recorder, draft.handle),
      idSuppliers: [],
    };
  if (status === 'proved') return { suppliers: suppliersOfProof(recorder, draft), idSuppliers: [] };
  const { handle, keys = [], holes = [], given } = draft;
  const hiding = holesHidingTags(verdict, keys);
  const branches = decidingHoles(keys);
  const ids = [...new Set([...keys.flatMap(({ pattern }) => holesOf(hashedPart(pattern))), ...branches])];
  const deciding = (others: readonly Hole[]): Routine[] => [
    ...new Set([
      ...recorder.suppliersOf([...holes, ...hiding, ...others], handle),
      ...recorder.tracer.guessedFor,
    ]),
  ];
  if (status === 'unproved') {
    const prefixes = handle ? recorder.prefixOf(handle).spellings : [];
    // Under a prefix that no caller supplies, only the choice of another prefix helps.
    if (prefixes.some(({ pattern }) => isOutOfReach(recorder, pattern)))
      return { suppliers: recorder.suppliersOf(decidingHoles(prefixes), handle), idSuppliers: [] };
    // While a key may hide a tag, ids settle nothing, but a branch that spells the key otherwise may.
    const isHidden = keys.every(({ pattern }) => hidingHoles(pattern).length > 0);
    return { suppliers: deciding(hiding.length === 0 ? ids : isHidden ? [] : branches), idSuppliers: [] };
  }
  // A fault stands whatever ids callers pass, more often than not. Settings are another matter.
  const tested = factsOf(given.full).map(({ subject }) => subject);
  return {
    suppliers: deciding(ids.filter((hole) => isSetting(recorder, hole))),
    idSuppliers: recorder.tracer.identities.suppliersOf([...ids, ...tested], 'identity'),
  };
}
