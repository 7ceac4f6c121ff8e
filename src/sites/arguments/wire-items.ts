// Lays a call's arguments out as the server gets them: arrays flattened, a callback dropped.
import { LIMITS } from '../../limits.js';
import { namesCallback, namesListOfKeys } from '../../guesses/arguments.js';
import { all } from '../../keys/condition.js';
import type { HoleOrigin } from '../../keys/pattern.js';
import { isPossible } from '../../keys/solve.js';
import {
  alternatives,
  conditionOfConstraints,
  entriesOf,
  expand,
  flatten,
  isCertain,
  item,
  itemsOf,
  mayBeArray,
  peek,
  typeOfShapes,
  within,
  type Constraint,
  type Item,
  type Plain,
  type Tracer,
  type Unknown,
  type Value,
} from '../../trace/index.js';

/** Whether a value that could not be traced is taken for an array: by its type, else by its name. */
export function isListLike(value: Unknown, isOnlyArgument: boolean): boolean {
  return mayBeArray(value.shapes) ?? (isOfAnyShape(value) && namesListOfKeys(value.label, isOnlyArgument));
}

const isCallback = (value: Plain): boolean =>
  value.kind === 'unknown'
    ? (typeOfShapes(value.shapes) ??
        (isOfAnyShape(value) && namesCallback(value.label) ? 'function' : '')) === 'function'
    : value.kind === 'closure' || (value.kind === 'native' && value.call !== undefined);

const extendsArray = (value: Plain): boolean =>
  value.kind === 'dictionary' && value.base?.kind === 'unknown' && mayBeArray(value.base.shapes) === true;

interface Position {
  readonly isOnly: boolean;
  readonly takesObject: boolean;
  /** The command cannot do without an argument here, so it is no callback. */
  readonly isRequired?: boolean;
}

function flattenArgument(tracer: Tracer, entry: Item, { isOnly, takesObject, isRequired }: Position): Item[] {
  const isObject = ({ kind }: Plain): boolean => takesObject && (kind === 'dictionary' || kind === 'unknown');
  const isArray = (plain: Plain): boolean =>
    plain.kind === 'unknown'
      ? isListLike(plain, isOnly)
      : (plain.kind === 'list' && !plain.isSet) || extendsArray(plain);
  if (
    !alternatives(tracer, entry.value).some((plain) => isCallback(plain) || isObject(plain) || isArray(plain))
  )
    return [entry];
  const inner = expand(tracer, entry.value, (plain) => {
    if (isCallback(plain) && !isRequired) return [];
    if (isObject(plain))
      return entriesOf(tracer, plain).flatMap((property) => [
        item(property.key, property),
        item(property.value, property),
      ]);
    if (!isArray(plain)) return [item(plain)];
    const items = itemsOf(tracer, plain);
    return takesObject && items[0] && items.length === 1 && isCertain(items[0])
      ? flattenArgument(tracer, items[0], { isOnly: true, takesObject })
      : items;
  });
  const isWrittenOut = peek(entry.value).kind === 'list';
  return inner.map((part) =>
    within(entry, { ...part, place: isWrittenOut ? narrowest(entry, part) : entry.place }),
  );
}

/** An element's own place, if it is written inside the argument. */
const narrowest = ({ place: outer }: Item, { place: inner }: Item): Item['place'] =>
  outer && inner?.file === outer.file && inner.start >= outer.start && inner.end <= outer.end ? inner : outer;

/** Flattens one level. Past `needed` arguments, nothing is worked out only to see whether it is an array. */
export function wireItems(
  tracer: Tracer,
  args: readonly Item[],
  needed: number,
  { takesObject = false, required = 0 } = {},
): Item[] {
  const flat = flatten(tracer, args);
  const isListed = flat.some((entry) => !isCertain(entry) || peek(entry.value).kind === 'list');
  const spread = flat.filter(
    ({ value }, index, { length }) =>
      index < Math.max(isListed ? 0 : required, length - 1) || !isKnownCallback(value),
  );
  const items: Item[] = [];
  for (const entry of spread) {
    const isAtHand = peek(entry.value).kind === 'list';
    if (items.length >= needed && !isAtHand) items.push(entry);
    else
      items.push(
        ...flattenArgument(tracer, entry, {
          isOnly: spread.length === 1,
          takesObject: takesObject && spread.length === 1 && entry.iterations.length === 0,
          isRequired: items.length < required && items.every(isCertain),
        }),
      );
  }
  return items;
}

function isKnownCallback(deferred: Value): boolean {
  const value = peek(deferred);
  return value.kind === 'choice'
    ? isKnownCallback(value.yes) || isKnownCallback(value.no)
    : value.kind !== 'lazy' && isCallback(value);
}

/** Groups items by position. Items that exclude each other share one. */
export function columnsOf(tracer: Tracer, items: readonly Item[]): Item[][] {
  const conditional = items.filter(({ when }) => when.length > 0).length;
  if (conditional === 0 || conditional > LIMITS.conditionalArguments) return items.map((entry) => [entry]);
  const together = (a: readonly Constraint[], b: readonly Constraint[]): boolean =>
    a.length + b.length === 0 ||
    isPossible(all(conditionOfConstraints(tracer, a), conditionOfConstraints(tracer, b)));
  const columns: Item[][] = [];
  for (const entry of items.filter(({ when }) => together(when, []))) {
    const position =
      columns.findLastIndex((column) => column.some((earlier) => together(earlier.when, entry.when))) + 1;
    (columns[position] ??= []).push(entry);
  }
  return columns;
}

const OPEN_ORIGINS = new Set<HoleOrigin>(['input', 'call', 'reply', 'unseen']);

/** Whether a value has no type, and does not come from something that gives text or numbers. */
export const isOfAnyShape = ({ shapes, origin }: Unknown): boolean =>
  !shapes?.length && OPEN_ORIGINS.has(origin);
