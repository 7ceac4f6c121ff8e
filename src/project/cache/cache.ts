import { Contents } from '../contents.js';
import type { Derivations } from '../derivations.js';
import { statOf } from '../disk.js';
import { Observations } from '../observations.js';
import type { Reach } from '../project.js';
import { idOf, type Search, type Sources } from '../sources.js';
import { buildDigest } from './build-digest.js';
import { EntryWriter } from './entries.js';
import { CacheFile } from './folder.js';
import { Questions } from './questions.js';
import { Recall } from './recall.js';
import { type CacheRecord, Relocation } from './record.js';
import { askAgain } from '../../syntax/queries.js';
import type { ModuleLoader } from '../../syntax/loader.js';

/** The parts of a project that its cache works with. */
export interface CachedProject {
  readonly root: string;
  /** What results depend on without asking for it, and what tells this project from others. */
  readonly identity: unknown;
  readonly loader: ModuleLoader;
  readonly derivations: Derivations;
  readonly sources: Sources;
  readonly tables: readonly Observations<unknown>[];
  readonly searches: Observations<readonly string[], Search>;
}

/** The caches that hold results which their files lack. */
const unsaved = new Set<Cache>();

/** Writes what has been computed since the last call. */
export function saveCaches(): void {
  for (const cache of unsaved) cache.save();
}

/** Keeps a project's results on disk from one run to the next. */
export class Cache {
  readonly #project: CachedProject;
  readonly #file: CacheFile;
  readonly #relocation: Relocation;
  readonly #questions: Questions;
  readonly #recall: Recall;
  readonly #recordedSources: ReadonlyMap<string, string>;
  readonly #recordedFiles: readonly string[];
  readonly #recordedSearches: ReadonlyMap<string, readonly number[]>;
  /** The source files that have come, gone or changed since the record was written. */
  readonly #changed = new Set<string>();
  readonly #isUnchanged: Observations<boolean>;
  readonly #remembered = new Map<string, Reach>();
  #hasSeenEdits = false;

  constructor(folder: string, project: CachedProject) {
    const { root, derivations } = (this.#project = project);
    this.#file = new CacheFile(folder, JSON.stringify([buildDigest(), project.identity]), root);
    this.#relocation = new Relocation(root);
    const text = this.#file.read();
    const record = text === undefined ? undefined : this.#relocation.read(text);
    this.#recordedSources = new Map(record?.sources);
    this.#recordedFiles = [...this.#recordedSources.keys()];
    this.#recordedSearches = new Map(record?.searches);
    this.#isUnchanged = new Observations(derivations, () => this.#changed.size === 0);
    this.#questions = new Questions(
      project.tables,
      project.searches,
      () => this.#isUnchanged.ask(''),
      (key) => askAgain(project.loader, key),
    );
    this.#recall = new Recall(record, derivations, this.#questions, this.#relocation);
    if (record) this.#compare(new Set([...this.#recordedFiles, ...project.sources.files()]));
  }

  takeIn(files: Iterable<string>): void {
    this.#hasSeenEdits = true;
    this.#compare(files);
  }

  #compare(files: Iterable<string>): void {
    for (const file of files) {
      if (this.#fingerprintOf(file) === this.#recordedSources.get(file)) this.#changed.delete(file);
      else this.#changed.add(file);
    }
    this.#isUnchanged.askAgain();
  }

  /** To be called first thing in the derivation of that key. */
  recallOr<T>(key: string, compute: () => T, reach: Reach): T {
    this.#remembered.set(key, reach);
    const recalled = this.#recall.valueOf(key);
    if (recalled) return recalled.value as T;
    unsaved.add(this);
    return compute();
  }

  /** The result of a search that was made before, brought up to date by looking at the changed files alone. */
  searchAgain(search: Search): readonly string[] | undefined {
    const id = idOf(search);
    const found = id === undefined ? undefined : this.#recordedSearches.get(id);
    const files = found?.map((position) => this.#recordedFiles[position] ?? '');
    return files && this.#project.sources.searchAgain(search, files, [...this.#changed]);
  }

  save(): void {
    const { root, sources } = this.#project;
    // No later run will meet an unsaved buffer or a patch, so saving waits until those have ended.
    if (!sources.isAsOnDisk) return;
    unsaved.delete(this);
    if (!statOf(root)) return;
    const record = this.#record();
    const isRootInSource = [...sources.disk.files.entries()].some(
      ([file, contents]) =>
        file.includes(root, 1) || (contents instanceof Contents && contents.bytes.includes(root)),
    );
    this.#file.write(this.#relocation.write(record, isRootInSource));
  }

  #record(): CacheRecord {
    const { derivations, sources, searches } = this.#project;
    // What another preset or subcommand left stays for as long as it holds.
    const leftByOthers = this.#recall.checksThatPass((key) => !derivations.current(key));
    // A result that may read more than it is seen to could have outlived an edit in memory. It must not on disk.
    const own = [...this.#remembered].flatMap(([key, reach]) =>
      reach === 'all sources' && this.#hasSeenEdits ? [] : key,
    );
    const writer = new EntryWriter(this.#questions, this.#recall, this.#relocation, this.#remembered);
    for (const key of [...own, ...leftByOthers]) {
      const cell = derivations.current(key);
      if (cell) writer.add(cell);
    }
    const files = sources.files();
    const positions = new Map(files.map((file, position) => [file, position]));
    // A search that a remembered result has spared this run is still good if no file has changed.
    const found = new Map(this.#changed.size === 0 ? this.#recordedSearches : []);
    for (const [search, , { value }] of searches.entries()) {
      const id = idOf(search);
      if (id !== undefined)
        found.set(
          id,
          value.flatMap((file) => positions.get(file) ?? []),
        );
    }
    return {
      sources: files.map((file) => [file, this.#fingerprintOf(file) ?? '']),
      searches: [...found],
      entries: writer.entries,
    };
  }

  /** Undefined for what is no source file. */
  #fingerprintOf(file: string): string | undefined {
    const { sources } = this.#project;
    return sources.has(file) ? this.#relocation.fingerprintOfAnswer(sources.contentsOf(file)) : undefined;
  }
}
