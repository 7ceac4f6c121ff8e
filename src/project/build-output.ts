import path from 'node:path';
import type { Disk } from './disk.js';
import { fieldsOf, jsoncFields, stringOf, stringsOf } from './json.js';
import { isInside, relativePath } from './paths.js';

/** The folders that a build usually writes to, then those for its formats: `dist/esm/`. */
const OUTPUT =
  /^(?:dist|build|lib|out|output|esm?|cjs)[^/]*\/(?:(?:esm?|[cm]js|commonjs|types|node|main|module)\/)*/;
const SOURCE_FOLDERS = ['src', 'source', 'lib', '.'];
const BUILT_EXTENSION = /(?:\.(?:esm?|cjs|umd))?\.(?:d\.[cm]?ts|[cm]?js)$/;

export interface Build {
  readonly outDir: string;
  readonly sourceFolders: readonly string[];
}

/** What the tsconfig files in a package's folder say of its builds. */
export function buildsOf(directory: string, disk: Disk): Build[] {
  const configs = (disk.folders.read(directory) ?? [])
    .filter(({ name }) => /^tsconfig.*\.json$/.test(name))
    .map(({ name }) => jsoncFields(disk.textOf(path.join(directory, name))));
  const option = (name: string): string[] =>
    configs.flatMap(({ compilerOptions }) => stringOf(fieldsOf(compilerOptions)[name]) ?? []);
  const included = configs
    .flatMap(({ include }) => stringsOf(include))
    .map((glob) => glob.replace(/\*.*/, ''));
  // These files extend one another, so any of their source folders may belong to any output folder.
  const sourceFolders = [...option('rootDir'), ...SOURCE_FOLDERS, ...included];
  return [...option('outDir'), ...option('declarationDir')].map((outDir) => ({
    outDir: path.resolve(directory, outDir),
    sourceFolders,
  }));
}

/** Where the source of a built file may be, the likeliest first and without extensions. */
export function sourceCandidates(file: string, directory: string, builds: readonly Build[]): string[] {
  const stem = file.replace(BUILT_EXTENSION, '');
  const under = (folders: readonly string[], rest: string): string[] =>
    folders.map((folder) => path.resolve(directory, folder, rest));
  const declared = builds
    .filter(({ outDir }) => outDir !== directory && isInside(outDir, stem))
    .flatMap(({ outDir, sourceFolders }) => under(sourceFolders, path.relative(outDir, stem)));
  const relative = relativePath(directory, stem);
  const usual = OUTPUT.test(relative)
    ? [relative.replace(/^.*?\//, ''), relative.replace(OUTPUT, '')].flatMap((rest) =>
        under(SOURCE_FOLDERS, rest),
      )
    : [];
  return [...declared, ...usual].filter((candidate) => candidate !== stem);
}
