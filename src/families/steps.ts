// The atomic steps of a project, and the tags that they cannot do without.
import { findTag, type TaggedPattern } from '../keys/hash-tag.js';
import { placeId, show, type Pattern } from '../keys/pattern.js';
import type { Site, SiteKind } from '../sites/model.js';
import { isAtomic } from '../sites/remedies.js';
import { distinctBy, groupBy, indexBy } from '../keys/collections.js';
import { perAnalysis } from './per-analysis.js';
import { patternsAt } from './groups.js';
import { productionOf } from './production.js';
import { idsIn } from './roles.js';
import { outlineOf } from './shape.js';

const STEP_KINDS = new Set<SiteKind>(['command', 'transaction', 'script', 'script-body', 'lock']);

/** A transaction, a script, or a command such as SMOVE that cannot be sent key by key. */
export const isAtomicStep = (site: Site): boolean => STEP_KINDS.has(site.kind) && isAtomic(site);

export const outsideOf = ({ before, after }: TaggedPattern): Pattern => [...before, ...after];

interface TaggedKey {
  readonly tag: string;
  readonly outline: string;
  readonly ids: readonly string[];
}

function taggedKeys(patterns: readonly Pattern[]): TaggedKey[] {
  return distinctBy(patterns, show).flatMap((pattern) => {
    const tagged = findTag(pattern);
    if (!tagged) return [];
    // By label, since the keys of one step come from several runs.
    const ids = idsIn(outsideOf(tagged)).map(({ hole }) => hole.label);
    return [{ tag: show(tagged.tag), outline: outlineOf(pattern), ids }];
  });
}

/** Whether keys with one tag are of several families, and some two of those share no id to tag instead. */
const needTheirTag = (keys: readonly TaggedKey[]): boolean =>
  keys.some((a) => keys.some((b) => a.outline !== b.outline && !a.ids.some((id) => b.ids.includes(id))));

export interface NeededTags {
  /** As `show` gives them. */
  readonly tags: ReadonlySet<string>;
  /** The outlines of the keys that need them. */
  readonly outlines: ReadonlySet<string>;
}

/** The tags of queues, and those by which an atomic step joins families that have nothing else in common. */
export const neededTagsOf = perAnalysis((analysis): NeededTags => {
  const { sites, commands } = productionOf(analysis);
  // A site shows the keys of one caller; its commands show those of all.
  const commandsAt = indexBy(commands, ({ batch, place }) => placeId(batch ?? place));
  const needed = sites.flatMap((site) => {
    if (site.kind === 'queue' || site.kind === 'flow') return taggedKeys(patternsAt(site));
    if (!isAtomicStep(site)) return [];
    const sent = (commandsAt.get(placeId(site.place)) ?? []).flatMap(({ keys }) => keys);
    const keys = taggedKeys([...patternsAt(site), ...sent.map(({ pattern }) => pattern)]);
    return groupBy(keys, ({ tag }) => tag)
      .filter(needTheirTag)
      .flat();
  });
  return {
    tags: new Set(needed.map(({ tag }) => tag)),
    outlines: new Set(needed.map(({ outline }) => outline)),
  };
});
