/** Something that a computation can read: an observation of the world, or another computation. */
export class Cell<T = unknown> {
  value: T;
  readonly readers = new Set<Derivation>();
  /** Takes the cell out of the table that holds it. */
  readonly forget: () => void;

  constructor(value: T, forget: () => void) {
    this.value = value;
    this.forget = forget;
  }
}

/** The value of a computation that has not run, or that threw. */
const NO_VALUE = Symbol('no value');

class Derivation extends Cell {
  compute: () => unknown;
  state: 'current' | 'doubtful' | 'checking' | 'running' = 'doubtful';
  /** What the last run read, in order, with the value that it got. */
  answers = new Map<Cell, unknown>();

  constructor(compute: () => unknown, forget: () => void) {
    super(NO_VALUE, forget);
    this.compute = compute;
  }
}

/** A cell that nothing reads outlives this many changes, so that undoing an edit finds it again. */
const GRACE = 4;

/**
 * Keeps computed values until something that they read changes. A change only marks its readers as
 * doubtful; they are checked when next asked for, and an equal result stops the change from spreading.
 */
export class Derivations {
  readonly #byKey = new Map<string, Derivation>();
  /** Cells that may have no reader, with the revision at which they were last used. */
  readonly #loose = new Map<Cell, number>();
  #revision = 0;
  #answers: Map<Cell, unknown> | undefined;

  derive<T>(key: string, compute: () => T): T {
    let cell = this.#byKey.get(key);
    if (!cell) this.#byKey.set(key, (cell = new Derivation(compute, () => this.#byKey.delete(key))));
    // A computation that reaches itself has no value yet; what it reads counts for the outer run.
    if (cell.state === 'running') return compute();
    cell.compute = compute;
    try {
      this.#update(cell);
    } finally {
      this.read(cell);
    }
    return cell.value as T;
  }

  /** Records that the running computation, if any, depends on a cell. */
  read<T>(cell: Cell<T>): T {
    if (this.#answers) this.#answers.set(cell, cell.value);
    else this.#loose.set(cell, this.#revision);
    return cell.value;
  }

  write<T>(cell: Cell<T>, value: T): void {
    if (isSameValue(cell.value, value)) return;
    cell.value = value;
    const reached = new Set(cell.readers);
    for (const reader of reached) {
      if (reader.state === 'doubtful') continue;
      reader.state = 'doubtful';
      for (const next of reader.readers) reached.add(next);
    }
  }

  /** Starts a new revision, and drops the cells that nothing has used for some time. */
  advance(): void {
    this.#revision++;
    for (const [cell, usedAt] of this.#loose) {
      if (cell.readers.size === 0 && this.#revision - usedAt <= GRACE) continue;
      this.#loose.delete(cell);
      if (cell.readers.size > 0) continue;
      cell.forget();
      if (cell instanceof Derivation) this.#link(cell, new Map());
    }
  }

  #update(cell: Derivation): void {
    const isUsable = cell.value !== NO_VALUE && (cell.state === 'current' || this.#stillHolds(cell));
    if (!isUsable) this.#run(cell);
  }

  /** Goes in the order of reading: a later question may make no sense once an earlier answer differs. */
  #stillHolds(cell: Derivation): boolean {
    if (cell.state === 'checking') return false;
    cell.state = 'checking';
    for (const [source, answer] of cell.answers) {
      if (!this.#stillGives(source, answer)) return false;
    }
    cell.state = 'current';
    return true;
  }

  #stillGives(source: Cell, answer: unknown): boolean {
    if (source instanceof Derivation) {
      if (source.state === 'running') return false;
      try {
        this.#update(source);
      } catch {
        // Not swallowed: the reader now runs, asks again, and meets the error where it may expect it.
        return false;
      }
    }
    return isSameValue(answer, source.value);
  }

  #run(cell: Derivation): void {
    const outer = this.#answers;
    const answers = (this.#answers = new Map<Cell, unknown>());
    const previous = cell.value;
    cell.value = NO_VALUE;
    cell.state = 'running';
    try {
      const value = cell.compute();
      cell.value = isSameValue(previous, value) ? previous : value;
    } finally {
      this.#answers = outer;
      cell.state = 'current';
      this.#link(cell, answers);
    }
  }

  #link(cell: Derivation, answers: Map<Cell, unknown>): void {
    for (const source of cell.answers.keys()) {
      if (answers.has(source)) continue;
      source.readers.delete(cell);
      if (source.readers.size === 0) this.#loose.set(source, this.#revision);
    }
    for (const source of answers.keys()) source.readers.add(cell);
    cell.answers = answers;
  }
}

/** Identical, or two arrays or two plain objects whose members are. */
function isSameValue(before: unknown, after: unknown): boolean {
  if (Object.is(before, after)) return true;
  if (Array.isArray(before) && Array.isArray(after)) {
    return before.length === after.length && before.every((item, index) => Object.is(item, after[index]));
  }
  if (!isPlain(before) || !isPlain(after)) return false;
  return (
    isSameValue(Object.keys(before), Object.keys(after)) &&
    isSameValue(Object.values(before), Object.values(after))
  );
}

function isPlain(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
