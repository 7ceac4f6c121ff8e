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

/** What one run of a computation read. */
class Run {
  /** In order, with the value that each cell gave. */
  readonly answers = new Map<Cell, unknown>();
  /** How it asked for each computation. Another reader's closure may hold values of another revision. */
  readonly closures = new Map<Cell, () => unknown>();
}

export class Derivation extends Cell {
  readonly key: string;
  state: 'current' | 'doubtful' | 'checking' | 'running' = 'doubtful';
  lastRun = new Run();

  constructor(key: string, forget: () => void) {
    super(NO_VALUE, forget);
    this.key = key;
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
  #running: Run | undefined;

  derive<T>(key: string, compute: () => T): T {
    let cell = this.#byKey.get(key);
    if (!cell) this.#byKey.set(key, (cell = new Derivation(key, () => this.#byKey.delete(key))));
    // A computation that reaches itself has no value yet; what it reads counts for the outer run.
    if (cell.state === 'running') return compute();
    this.#running?.closures.set(cell, compute);
    try {
      this.#update(cell, compute);
    } finally {
      this.read(cell);
    }
    return cell.value as T;
  }

  /** Computes a value without the running computation coming to depend on it. */
  untracked<T>(compute: () => T): T {
    const outer = this.#running;
    this.#running = undefined;
    try {
      return compute();
    } finally {
      this.#running = outer;
    }
  }

  /** The computation of that key, if it has a value that needs no checking. */
  current(key: string): Derivation | undefined {
    const cell = this.#byKey.get(key);
    return cell?.state === 'current' && cell.value !== NO_VALUE ? cell : undefined;
  }

  /** Records that the running computation, if any, depends on a cell. */
  read<T>(cell: Cell<T>): T {
    if (this.#running) this.#running.answers.set(cell, cell.value);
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
      if (cell instanceof Derivation) this.#link(cell, new Run());
    }
  }

  #update(cell: Derivation, compute: () => unknown): void {
    const isUsable = cell.value !== NO_VALUE && (cell.state === 'current' || this.#stillHolds(cell));
    if (!isUsable) this.#run(cell, compute);
  }

  /** Goes in the order of reading: a later question may make no sense once an earlier answer differs. */
  #stillHolds(cell: Derivation): boolean {
    if (cell.state === 'checking') return false;
    cell.state = 'checking';
    const { answers, closures } = cell.lastRun;
    for (const [source, answer] of answers) {
      if (!this.#stillGives(source, answer, closures.get(source))) return false;
    }
    cell.state = 'current';
    return true;
  }

  #stillGives(source: Cell, answer: unknown, compute: (() => unknown) | undefined): boolean {
    if (source instanceof Derivation && (source.state !== 'current' || source.value === NO_VALUE)) {
      if (!compute || source.state === 'running') return false;
      try {
        this.#update(source, compute);
      } catch {
        // Not swallowed: the reader now runs, asks again, and meets the error where it may expect it.
        return false;
      }
    }
    return isSameValue(answer, source.value);
  }

  #run(cell: Derivation, compute: () => unknown): void {
    const outer = this.#running;
    const run = (this.#running = new Run());
    const previous = cell.value;
    cell.value = NO_VALUE;
    cell.state = 'running';
    try {
      const value = compute();
      cell.value = isSameValue(previous, value) ? previous : value;
    } finally {
      this.#running = outer;
      cell.state = 'current';
      this.#link(cell, run);
    }
  }

  #link(cell: Derivation, run: Run): void {
    for (const source of cell.lastRun.answers.keys()) {
      if (run.answers.has(source)) continue;
      source.readers.delete(cell);
      if (source.readers.size === 0) this.#loose.set(source, this.#revision);
    }
    for (const source of run.answers.keys()) source.readers.add(cell);
    cell.lastRun = run;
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
