// Keys as patterns: literal text, and holes for the values that are not known until run time.
/** A range of a source file, in UTF-16 offsets into its text without a byte-order mark. */
export interface Place {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

export type HoleOrigin =
  /** Handed in: a parameter, a field that nothing visible sets, a global. */
  | 'input'
  | 'environment'
  /** New at every evaluation, like `randomUUID()`. */
  | 'random'
  /** A counter, a length or the result of arithmetic. */
  | 'number'
  /** The current time, or text made from it. */
  | 'clock'
  /** Read back from Redis. */
  | 'reply'
  /** What a wildcard of SCAN or KEYS matched. */
  | 'scan'
  /** A hash or an encoding, which holds no braces. */
  | 'digest'
  /** Cut from, or rewritten from, text that may hold a tag. */
  | 'cut'
  /** Returned by a package or by other code outside the project. */
  | 'call'
  /** Behind an import that does not resolve, a recursion or a limit. */
  | 'unseen';

/** A value that is not known until run time. */
export interface Hole {
  /** Holes with one id hold one value. Ids compare only among the keys of one site or command. */
  readonly id: string;
  /** How the source spells it, such as `order.customerId`. */
  readonly label: string;
  readonly origin: HoleOrigin;
  /** The hole that this one is a property or an element of. */
  readonly owner?: Hole;
  /** The function or operation that computed it, and the holes that went in. */
  readonly via?: string;
  readonly from: readonly Hole[];
  /** What the same property held before a call which may have changed it. */
  readonly revises?: Pick<Hole, 'id' | 'loops'>;
  /** Set when `from` may lack some of them. */
  readonly isCutShort?: boolean;
  /** Set when it is another hole plus a constant other than zero, so that the two always differ. */
  readonly offset?: number;
  /** The loops in whose iterations it changes. */
  readonly loops: readonly string[];
  /** Whether its declared type lets it be missing. Unset where it has none. */
  readonly isOptional?: boolean;
  /** For an `unseen` hole: what stopped the analysis, as a clause. */
  readonly reason?: string;
}

/** A local variable, or a path in one, that a formula reads. Its type is known in a tag only. */
export interface Operand {
  readonly name: string;
  readonly typeName?: string;
  /** How many values its type lists. */
  readonly valueCount?: number;
}

/** What an expression is made of. */
export interface Formula {
  /** Outermost first: operators, calls as `name()`, and `[]`, `?:`, `{}` and `this`. */
  readonly operations: readonly string[];
  readonly operands: readonly Operand[];
  /** It is the variable of a loop or of a callback. */
  readonly isElement: boolean;
}

interface Written {
  readonly place: Place;
  /** The expression that put this piece in the key, such as `status` for `${status}`. */
  readonly expression?: string;
  readonly formula?: Formula;
  /** Every value that the expression's declared type allows, when those are few. */
  readonly domain?: readonly string[];
  /** The name of that type. */
  readonly typeName?: string;
}

export interface TextPiece extends Written {
  readonly text: string;
  readonly hole?: undefined;
}

export interface HolePiece extends Written {
  readonly hole: Hole;
  /** Settles the question that `mayHideTag` otherwise answers from the piece's position. */
  readonly hidesTag?: boolean;
  /** In a tag: its declared type is an object of plain data. */
  readonly isObject?: boolean;
  /** For an object that goes to a script as JSON: those of its fields that have one spelling. */
  readonly fields?: Readonly<Record<string, Pattern>>;
}

export type Piece = TextPiece | HolePiece;

/** A key, or any other string: literal text and holes, each remembering where it was written. */
export type Pattern = readonly Piece[];

export const isHole = (piece: Piece): piece is HolePiece => piece.hole !== undefined;

export const holesOf = (pattern: Pattern): Hole[] => pattern.filter(isHole).map(({ hole }) => hole);

/** The string that a pattern gives when each hole takes the value that `valueOf` picks. */
export function fill(pattern: Pattern, valueOf: (piece: HolePiece) => string): string {
  let text = '';
  for (const piece of pattern) text += isHole(piece) ? valueOf(piece) : piece.text;
  return text;
}

/** The pattern's text, if it has no hole. */
export const constantText = (pattern: Pattern): string | undefined =>
  pattern.some(isHole) ? undefined : fill(pattern, () => '');

/** The text before, between and after the holes. */
export const literalParts = (pattern: Pattern): string[] => fill(pattern, () => '\0').split('\0');

/** The pattern as a person would write it: `user:${id}:profile`. */
export const show = (pattern: Pattern): string => fill(pattern, ({ hole }) => `\${${hole.label}}`);

/** Equal for two patterns exactly when they always give the same string. */
export const signature = (pattern: Pattern): string => fill(pattern, ({ hole }) => `\0${hole.id}\0`);

/** The place of something that no source spells out. */
export const NOWHERE: Place = { file: '', start: 0, end: 0 };

export const samePlace = (a: Place, b: Place): boolean =>
  a.file === b.file && a.start === b.start && a.end === b.end;

export const contains = (outer: Place, inner: Place): boolean =>
  outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;

export const placeId = ({ file, start, end }: Place): string => `${file}:${start}-${end}`;

/** The `via` of a part of a key that a pattern with no brace and no id has found. */
export const CUT_FROM_FOUND = 'cut from a found key';

/** The `via` of the test for whether a key is among those that a loop has stored. */
export const FOUND_AMONG_MANY = 'found among many';

/** The `via` of a value's JSON, whose braces are its own. */
export const AS_JSON = 'JSON.stringify()';
