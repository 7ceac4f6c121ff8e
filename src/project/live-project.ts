import path from 'node:path';
import type { Place } from '../keys/pattern.js';
import type { LoadProblem, Resolution, SourceModule } from '../syntax/loader.js';
import { Cache } from './cache/cache.js';
import { cacheFolderFor } from './cache/folder.js';
import { readConfiguration } from './configuration.js';
import { Contents } from './contents.js';
import { Derivations } from './derivations.js';
import { ABSENT, Disk, isSameFile, realPathOf } from './disk.js';
import { hasEntryPoint } from './entry-points.js';
import { Layout } from './layout.js';
import { Observations } from './observations.js';
import { parseModule } from './parse.js';
import { isInside, isSource, relativePath, treeMatcher } from './paths.js';
import type { Configuration, OpenProject, Reach, TextTest, Unreadable } from './project.js';
import { namesFile, Resolver } from './resolver.js';
import { folderOf, unmarkedRootOf } from './root.js';
import { type Search, Sources } from './sources.js';
import { SweepSchedule } from './sweep-schedule.js';
import { dependencyOn, versionOf } from './versions.js';

/** Answers questions about a project, remembers who asked, and asks again when the project changes. */
export class LiveProject implements OpenProject {
  readonly root: string;
  readonly configuration: Configuration;
  readonly #configurationDisk = new Disk();
  readonly #derivations = new Derivations();
  readonly #sources = new Sources();
  readonly #schedule = new SweepSchedule();
  /** By contents, so that a file gets its old module back when an overlay ends. */
  readonly #parsed = new WeakMap<Contents, SourceModule | LoadProblem>();
  readonly #matchesIgnore: (relative: string) => boolean;
  readonly #tables: Observations<unknown>[] = [];
  readonly #cache: Cache | undefined;
  #layout: Layout;
  #resolver: Resolver;
  #listed: ReadonlySet<string>;
  #epoch = 0;

  readonly #contents = this.#observe<Contents | LoadProblem>((file, _, previous) => {
    // Saving a buffer changes nothing that was worked out from it.
    const contents = this.#sources.contentsOf(file);
    return previous && isSameFile(previous, contents) ? previous : contents;
  });
  readonly #heldSources = this.#observe((file) => this.#listed.has(file) || this.#holds(file));
  /** For other files, such as Lua scripts. */
  readonly #held = this.#observe((file) => this.#holds(file));
  readonly #mentions = this.#observe((file, text) => {
    const contents = this.#sources.contentsOf(file);
    return contents instanceof Contents && contents.bytes.includes(text);
  });
  readonly #searches = new Observations<readonly string[], Search>(
    this.#derivations,
    (search) => this.#cache?.searchAgain(search) ?? this.#sources.search(search),
  );
  readonly #directories = this.#observe((directory) => {
    const entries = this.#holds(directory) ? this.#sources.disk.folders.read(directory) : undefined;
    return entries?.map(({ name }) => name).sort();
  });

  readonly #resolutions = this.#observe((importer, specifier) => this.#resolve(specifier, importer));
  readonly #packageDirectories = this.#observe(
    (file) => this.#layout.packageOf(file)?.directory ?? this.root,
  );
  // These three are asked about a package's manifest, so that all of its files share one answer.
  readonly #versions = this.#observe((file, name) => versionOf(name, file, this.#layout));
  readonly #dependencies = this.#observe(
    (file, name) => dependencyOn(name, file, this.#layout) !== undefined,
  );
  readonly #published = this.#observe((file) => {
    const home = this.#layout.packageOf(file);
    return home !== undefined && !home.manifest.private && hasEntryPoint(home);
  });

  constructor(root: string, settings: unknown) {
    this.root = root;
    this.configuration = readConfiguration(root, settings, this.#configurationDisk);
    this.#matchesIgnore = treeMatcher(this.configuration.ignore);
    this.#layout = new Layout(root);
    this.#resolver = new Resolver(this.#layout);
    this.#listed = this.#list();
    this.#sources.update(this.#listed, []);
    this.#cache = this.#openCache();
  }

  get fileCount(): number {
    return this.#listed.size;
  }

  /** Stays the same until a change is found on disk. */
  get epoch(): number {
    return this.#epoch;
  }

  isUnsaved(file: string): boolean {
    return this.#sources.overlaid === file;
  }

  /** If the analysis has read a file: what parses it as it is now, whenever that is needed. */
  parserOf(file: string): (() => SourceModule | LoadProblem) | undefined {
    const [contents] = this.#contents.answersAbout(file);
    return contents && (() => this.#moduleOf(file, contents));
  }

  load(file: string): SourceModule | LoadProblem {
    return this.#moduleOf(file, this.#contents.ask(file));
  }

  resolve(specifier: string, importer: string): Resolution {
    return this.#resolutions.ask(importer, specifier);
  }

  readText(file: string): string | undefined {
    const contents = (isSource(file) ? this.#heldSources : this.#held).ask(file)
      ? this.#contents.ask(file)
      : undefined;
    return contents instanceof Contents ? contents.text() : undefined;
  }

  listDirectory(directory: string): readonly string[] | undefined {
    return this.#directories.ask(directory);
  }

  mentions(file: string, text: string): boolean {
    return this.#mentions.ask(file, text);
  }

  filesMentioning(text: string): readonly string[] {
    return this.#searches.ask(text);
  }

  filesMatching(test: TextTest): readonly string[] {
    return this.#searches.ask(test);
  }

  packageDirectory(file: string): string {
    return this.#packageDirectories.ask(file);
  }

  versionOf(name: string, file: string): string | undefined {
    return this.#versions.ask(this.#manifestOf(file), name);
  }

  dependsOn(name: string, file: string): boolean {
    return this.#dependencies.ask(this.#manifestOf(file), name);
  }

  isPublished(file: string): boolean {
    return this.#published.ask(this.#manifestOf(file));
  }

  derive<T>(key: string, compute: () => T): T {
    return this.#derivations.derive(key, compute);
  }

  remember<T>(key: string, compute: () => T, reach: Reach = 'answers'): T {
    const cache = this.#cache;
    return this.derive(key, cache ? () => cache.recallOr(key, compute, reach) : compute);
  }

  positionOf({ file, start }: Place): { line: number; column: number } {
    const contents = this.#contents.ask(file);
    return contents instanceof Contents ? contents.positionOf(start) : { line: 1, column: 1 };
  }

  relativePath(file: string): string {
    return relativePath(this.root, file);
  }

  sourceFiles(): readonly string[] {
    return this.#sources.files();
  }

  isSourceFile(file: string): boolean {
    return this.#sources.has(file);
  }

  unreadableFiles(): Unreadable[] {
    const { unreadable } = this.#layout.listingOf(this.root);
    const sources = this.sourceFiles().flatMap((file) => {
      const contents = this.#sources.contentsOf(file);
      return contents instanceof Contents ? [] : { file, ...contents };
    });
    return [...unreadable.filter(({ file }) => !this.#isIgnored(file)), ...sources];
  }

  nestedRoots(): readonly string[] {
    const { nestedRoots } = this.#layout.listingOf(this.root);
    return nestedRoots.filter((root) => !this.#isIgnored(root)).sort();
  }

  overlay(file: string, text: string): void {
    this.#schedule.noteLint(file, text);
    this.#takeIn(this.#sources.overlay(file, text, isSource(file) && !this.#isIgnored(file)));
  }

  propose(texts: ReadonlyMap<string, string>): void {
    this.#takeIn(this.#sources.propose(texts));
  }

  dropOverlay(): void {
    this.#takeIn(this.#sources.dropOverlay());
  }

  refresh(): boolean {
    if (this.#configurationDisk.hasChanged()) return false;
    const { files, folders, isReshaped } = this.#schedule.sweep(() => ({
      files: this.#sources.disk.files.forgetChanged(),
      folders: this.#sources.disk.folders.forgetChanged(),
      isReshaped: this.#layout.disk.hasChanged(),
    }));
    this.#directories.askAgain(folders);
    if (isReshaped) this.#reshape();
    if (isReshaped || files.length + folders.length > 0) this.#epoch++;
    this.#takeIn(this.#sources.update(this.#listed, files));
    return true;
  }

  /** Whether a file is this project's, and can be linted without a sweep of the disk. */
  isCurrentFor(file: string, text: string, cwd?: string): boolean {
    return (
      file.startsWith(this.root) &&
      !this.#schedule.isDue(file, text, this.#listed.size) &&
      this.#rootOf(folderOf(file), cwd) === this.root &&
      !this.#sources.disk.files.hasChanged(this.#filesBehind(file))
    );
  }

  #rootOf(folder: string, cwd?: string): string {
    return this.#layout.packages.rootOf(folder) ?? unmarkedRootOf(folder, cwd);
  }

  /** A file, those that the analysis reached through its imports, and the scripts that it may have read. */
  #filesBehind(file: string): Iterable<string> {
    const reached = new Set([file]);
    for (const importer of reached) {
      for (const resolution of this.#resolutions.answersAbout(importer)) {
        if (resolution.kind === 'file') reached.add(resolution.file);
      }
    }
    const isAnalysed = this.#contents.answersAbout(file).length > 0;
    return isAnalysed ? [...reached, ...this.#held.subjects()] : reached;
  }

  #takeIn(changed: readonly string[]): void {
    if (changed.length === 0) return;
    this.#derivations.advance();
    this.#cache?.takeIn(changed);
    for (const table of [this.#contents, this.#heldSources, this.#held, this.#mentions])
      table.askAgain(changed);
    this.#searches.revise((search, _, found) => this.#sources.searchAgain(search, found, changed));
    if (changed.every((file) => this.#sources.disk.files.read(file) !== ABSENT)) return;
    // An overlay may have begun or ended for a file that only exists through it.
    this.#resolutions.revise((importer, specifier, known) => {
      const mayDiffer = known.kind === 'missing' || (known.kind === 'file' && changed.includes(known.file));
      return mayDiffer ? this.#resolve(specifier, importer) : known;
    });
  }

  #reshape(): void {
    this.#layout = new Layout(this.root);
    this.#resolver = new Resolver(this.#layout);
    this.#listed = this.#list();
    const tables = [
      this.#resolutions,
      this.#packageDirectories,
      this.#versions,
      this.#dependencies,
      this.#published,
    ];
    for (const table of tables) table.askAgain();
  }

  #list(): ReadonlySet<string> {
    const { files } = this.#layout.listingOf(this.root);
    return new Set([...files].filter((file) => !this.#isIgnored(file)));
  }

  #openCache(): Cache | undefined {
    const { root, configuration } = this;
    const folder = cacheFolderFor(root);
    if (folder === undefined) return undefined;
    return new Cache(folder, {
      root,
      identity: [this.#layout.packages.at(root)?.manifest.name, configuration],
      loader: this,
      derivations: this.#derivations,
      sources: this.#sources,
      tables: this.#tables,
      searches: this.#searches,
    });
  }

  #moduleOf(file: string, contents: Contents | LoadProblem): SourceModule | LoadProblem {
    if (!(contents instanceof Contents)) return contents;
    let module = this.#parsed.get(contents);
    if (!module) this.#parsed.set(contents, (module = parseModule(file, contents)));
    return module;
  }

  #resolve(specifier: string, importer: string): Resolution {
    const resolution = this.#resolver.resolve(specifier, importer);
    const file = this.#sources.overlaid;
    const isOverlaid =
      resolution.kind === 'missing' && file !== undefined && namesFile(specifier, importer, file);
    return isOverlaid ? { kind: 'file', file } : resolution;
  }

  /** Whether a path stays in the project, also where symbolic links lead. */
  #holds(target: string): boolean {
    if (!isInside(this.root, target)) return false;
    const real = realPathOf(target);
    return real === undefined || isInside(this.#layout.realRoot, real);
  }

  #isIgnored(target: string): boolean {
    return this.configuration.ignore.length > 0 && this.#matchesIgnore(this.relativePath(target));
  }

  #manifestOf(file: string): string {
    return `${this.packageDirectory(file)}${path.sep}package.json`;
  }

  #observe<T>(answer: (file: string, detail: string, previous: T | undefined) => T): Observations<T> {
    const table = new Observations(this.#derivations, answer);
    this.#tables.push(table as Observations<unknown>);
    return table;
  }
}
