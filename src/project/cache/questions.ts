import type { Cell } from '../derivations.js';
import type { Observations } from '../observations.js';
import type { Search } from '../sources.js';
import type { Question } from './record.js';

/** The table numbers of a search for a text and of one for a regular expression. */
const TEXT_SEARCH = -1;
const PATTERN_SEARCH = -2;

/** A project's tables of observations, with their questions spelled so that a later run can ask them again. */
export class Questions {
  readonly #patterns = new Map<string, RegExp>();

  constructor(
    private readonly tables: readonly Observations<unknown>[],
    private readonly searches: Observations<readonly string[], Search>,
    readonly areSourcesAsRecorded: () => boolean,
    readonly askQuery: (key: string) => { readonly answer: unknown } | undefined,
  ) {}

  ask([table, subject, detail]: Question): unknown {
    if (table === TEXT_SEARCH) return this.searches.ask(subject);
    if (table !== PATTERN_SEARCH) return this.tables[table]?.ask(subject, detail);
    const id = `${detail} ${subject}`;
    const pattern = this.#patterns.get(id) ?? new RegExp(subject, detail);
    this.#patterns.set(id, pattern);
    return this.searches.ask(pattern);
  }

  /** The question behind each cell. A search that tests with a function has no spelling, and is left out. */
  byCell(): Map<Cell, readonly [table: number, subject: string, detail: string]> {
    const asked = new Map<Cell, readonly [number, string, string]>();
    this.tables.forEach((table, number) => {
      for (const [subject, detail, cell] of table.entries()) asked.set(cell, [number, subject, detail]);
    });
    for (const [search, , cell] of this.searches.entries()) {
      if (typeof search === 'string') asked.set(cell, [TEXT_SEARCH, search, '']);
      else if (search instanceof RegExp) asked.set(cell, [PATTERN_SEARCH, search.source, search.flags]);
    }
    return asked;
  }
}
