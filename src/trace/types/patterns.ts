// Turns a value into the key patterns that verdicts are made from.
import type { Condition } from '../../keys/condition.js';
import { placeId, type Pattern, type Piece, type Place } from '../../keys/pattern.js';
import { isPossible } from '../../keys/solve.js';
import { Cache } from '../values/cache.js';
import { conditionOfConstraints } from '../values/conditions.js';
import type { Shape } from '../values/shape.js';
import { declaredShapes } from './declared-shapes.js';
import { formulaOf } from './formulas.js';
import { shapesOf } from './shapes.js';
import { spell, type FlatPart } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import { domainOfShapes, isPlainObject } from './types.js';
import { ABSENT, NEVER, unseen, type Unknown, type Value } from '../values/values.js';

type Listed = Pick<Piece, 'domain' | 'typeName'>;

const UNLISTED: Listed = {};

/** The values that a type lists, and its name. */
function listedBy(shapes: readonly Shape[] = []): Listed | undefined {
  const domain = domainOfShapes(shapes);
  return domain && { domain, typeName: shapes[0]?.kind === 'literal' ? shapes[0].name : undefined };
}

function pieceOf(tracer: Tracer, { value, place, expression, source }: FlatPart, isInTag: boolean): Piece {
  const declared =
    isInTag && source ? listedBy(declaredShapes(tracer, source.scope, source.node)) : undefined;
  const formula = source && formulaOf(tracer, source, isInTag);
  if (value.kind === 'constant') {
    const passed = isInTag && value.type ? listedBy(shapesOf(tracer, value.type)) : undefined;
    const { domain, typeName } = declared ?? passed ?? UNLISTED;
    return { hole: undefined, text: String(value.value), place, expression, formula, domain, typeName };
  }
  const { domain, typeName } = declared ?? listedBy(value.shapes) ?? UNLISTED;
  const isObject = (isInTag && isPlainObject(value.shapes)) || undefined;
  return {
    hole: tracer.identities.holeOf(value),
    place,
    expression,
    formula,
    domain,
    typeName,
    isObject,
    hidesTag: undefined,
  };
}

const UNSET_STARTS = new Cache<string, Unknown>();

/** A key does not start with `undefined`, so something that is out of sight sets that part. */
function withStart(tracer: Tracer, parts: readonly FlatPart[]): readonly FlatPart[] {
  const [first] = parts;
  if (!first || (first.value !== ABSENT && first.value !== NEVER)) return parts;
  const { expression, place } = first;
  const value = UNSET_STARTS.get(tracer, expression ?? placeId(place), () =>
    unseen(expression ?? 'value', 'nothing that can be seen sets it'),
  );
  return parts.with(0, { ...first, value });
}

/** Every pattern that a value may be, each with its condition. */
export function patternsOf(
  tracer: Tracer,
  value: Value,
  place: Place,
): { pattern: Pattern; when: Condition }[] {
  return spell(tracer, value, place).flatMap(({ parts, when: constraints }) => {
    const when = conditionOfConstraints(tracer, constraints);
    if (!isPossible(when)) return [];
    let isInTag = false;
    const pattern = withStart(tracer, parts).map((part) => {
      const piece = pieceOf(tracer, part, isInTag);
      if (!piece.hole && /[{}]/.test(piece.text))
        isInTag = piece.text.lastIndexOf('{') > piece.text.lastIndexOf('}');
      return piece;
    });
    return [{ pattern, when }];
  });
}
