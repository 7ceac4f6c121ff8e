import type { Derivations } from '../derivations.js';
import { decode } from './plain-data.js';
import type { Questions } from './questions.js';
import { type CacheRecord, type Computation, type Entry, isComputation, type Relocation } from './record.js';

const CHECK = 'still holds ';

/**
 * Finds out which of an earlier run's results still hold, by asking their questions again.
 * Each check is itself a derivation, so a result from disk ends with a later change as a computed one does.
 */
export class Recall {
  readonly #entries: readonly Entry[];
  /** The entries that have a value, by key. */
  readonly #remembered = new Map<string, number>();
  readonly #fingerprints = new WeakMap<object, { value: unknown; fingerprint: string | undefined }>();

  constructor(
    record: CacheRecord | undefined,
    private readonly derivations: Derivations,
    private readonly questions: Questions,
    private readonly relocation: Relocation,
  ) {
    this.#entries = record?.entries ?? [];
    this.#entries.forEach((entry, number) => {
      if (isComputation(entry) && entry.value !== undefined) this.#remembered.set(entry.key, number);
    });
  }

  valueOf(key: string): { readonly value: unknown } | undefined {
    const number = this.#remembered.get(key);
    if (number === undefined || !this.#check(number)) return undefined;
    return { value: decode((this.#entries[number] as Computation).value ?? '') };
  }

  /** The keys of the checks that pass, for the results that `isWanted` picks. */
  checksThatPass(isWanted: (key: string) => boolean): string[] {
    return [...this.#remembered]
      .filter(([key, number]) => isWanted(key) && this.#check(number))
      .map(([, number]) => `${CHECK}${number}`);
  }

  /** The earlier computation that a derivation checks, if that is what it does. */
  checkedBy(key: string): Computation | undefined {
    return key.startsWith(CHECK)
      ? (this.#entries[Number(key.slice(CHECK.length))] as Computation)
      : undefined;
  }

  #check(number: number): boolean {
    const { reads, readsAllSources } = this.#entries[number] as Computation;
    return this.derivations.derive(
      `${CHECK}${number}`,
      () => (!readsAllSources || this.questions.areSourcesAsRecorded()) && reads.every(this.#holds),
    );
  }

  readonly #holds = (number: number): boolean => {
    const entry = this.#entries[number];
    if (!entry) return false;
    if (!isComputation(entry)) return this.#fingerprintOf(entry, this.questions.ask(entry)) === entry[3];
    if (entry.fingerprint === undefined || this.derivations.untracked(() => this.#check(number)))
      return this.#check(number);
    // A computation that has to run again spares its readers if it comes out the same.
    const live = this.derivations.current(entry.key);
    const fresh = live ? { answer: this.derivations.read(live) } : this.questions.askQuery(entry.key);
    return fresh !== undefined && this.#fingerprintOf(entry, fresh.answer) === entry.fingerprint;
  };

  /** Many computations read one entry, and its answer is nearly always the same object. */
  #fingerprintOf(entry: Entry, value: unknown): string | undefined {
    let known = this.#fingerprints.get(entry);
    if (!known || known.value !== value) {
      const { relocation } = this;
      const fingerprint = isComputation(entry)
        ? relocation.fingerprintOf(value)
        : relocation.fingerprintOfAnswer(value);
      this.#fingerprints.set(entry, (known = { value, fingerprint }));
    }
    return known.fingerprint;
  }
}
