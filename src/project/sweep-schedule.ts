/** A sweep is due when the last one is older than this many times its cost, so sweeps take 1% of a run. */
const AGE_PER_COST = 100;

/** Sweeping this many files costs less than a millisecond, so a smaller project is swept at every lint. */
const FEW_FILES = 50;

/** Decides when a lint must look at every file of the project again, since nothing watches the disk. */
export class SweepSchedule {
  readonly #linted = new Set<string>();
  #last: { readonly file: string; readonly text: string } | undefined;
  #dueAt = 0;

  /** A file that is linted again has been saved or shown again, unless the user is typing in it. */
  isDue(file: string, text: string, fileCount: number): boolean {
    const isKeystroke = this.#last?.file === file && this.#last.text !== text;
    return (
      fileCount <= FEW_FILES || performance.now() > this.#dueAt || (this.#linted.has(file) && !isKeystroke)
    );
  }

  noteLint(file: string, text: string): void {
    this.#linted.add(file);
    this.#last = { file, text };
  }

  /** Runs a sweep, and sets the next by how long it took. */
  sweep<T>(look: () => T): T {
    const start = performance.now();
    const found = look();
    const end = performance.now();
    this.#dueAt = end + (end - start) * AGE_PER_COST;
    this.#linted.clear();
    return found;
  }
}
