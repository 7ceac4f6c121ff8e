// Sorts the keys that reach Redis into families.
import { findTag } from '../keys/hash-tag.js';
import { placeId, show, type Pattern, type Place } from '../keys/pattern.js';
import { isReadOnly } from '../redis/commands.js';
import { SCRIPT_COMMANDS } from '../redis/methods.js';
import type { Analysis } from '../sites/model.js';
import { boundaryFinder } from './boundaries.js';
import { distinctBy, groupBy, indexBy, type NonEmpty } from '../keys/collections.js';
import { perAnalysis } from './per-analysis.js';
import { dataTypeOf } from './data-types.js';
import { keyspaceNamer, type Sender } from './keyspaces.js';
import type { Family, Spelling, Use } from './model.js';
import { productionOf } from './production.js';
import { builderOf, hasWords, outlineOf, shapeOf } from './shape.js';

interface Families {
  /** Without the keys of tests, and without those of which the source shows no part. */
  readonly all: readonly Family[];
  readonly spellings: readonly Spelling[];
  familyOf(key: Pattern, sender: Sender): Family | undefined;
}

const isTelling = (text: string): boolean => hasWords(text) || /[{}]/.test(text);

const placeOf = ({ key }: Use): Place => builderOf(key.pattern) ?? key.place;

function spellingOf(uses: NonEmpty<Use>): Spelling {
  const { pattern } = uses[0].key;
  return { pattern, tagged: findTag(pattern), outline: outlineOf(pattern), place: placeOf(uses[0]), uses };
}

function familyFrom(analysis: Analysis, shape: string, uses: NonEmpty<Use>): Family {
  const spellings = groupBy(uses, (use) => show(use.key.pattern) + placeId(placeOf(use)))
    .map(spellingOf)
    .sort((a, b) => b.uses.length - a.uses.length) as NonEmpty<Spelling>;
  const commands = [...new Set(uses.map(({ command }) => command))].filter(
    ({ name }) => !SCRIPT_COMMANDS.has(name),
  );
  const dataTypes = new Set(commands.flatMap(({ name }) => dataTypeOf(name) ?? []));
  const typical = spellings.find(({ tagged }) => tagged) ?? spellings[0];
  return {
    shape,
    spellings,
    tag: typical.tagged?.tag,
    boundary: boundaryFinder(analysis)(typical.pattern)?.boundary,
    dataType: dataTypes.size === 1 ? [...dataTypes][0] : undefined,
    builders: distinctBy(
      spellings.map(({ place }) => place),
      placeId,
    ),
    readers: commands.filter(({ name }) => isReadOnly(name)),
    writers: commands.filter(({ name }) => !isReadOnly(name)),
  };
}

export const familiesOf = perAnalysis((analysis): Families => {
  const uses = productionOf(analysis)
    .commands.flatMap((command) => command.keys.map((key) => ({ command, key })))
    .filter(({ key }) => key.pattern.some((piece) => !piece.hole && isTelling(piece.text)));
  const byShape = indexBy(uses, ({ key }) => shapeOf(key.pattern));
  const keyspaceOf = keyspaceNamer(analysis, byShape);
  const families = new Map<string, Family>();
  for (const [shape, alike] of byShape) {
    for (const [keyspace, own] of indexBy(alike, ({ command }) => keyspaceOf(shape, command)))
      families.set(`${keyspace}\0${shape}`, familyFrom(analysis, shape, own));
  }
  const all = [...families.values()];
  return {
    all,
    spellings: all.flatMap(({ spellings }) => spellings),
    familyOf(key, sender) {
      const shape = shapeOf(key);
      return families.get(`${keyspaceOf(shape, sender)}\0${shape}`);
    },
  };
});
