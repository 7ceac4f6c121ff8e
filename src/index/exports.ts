// Follows one exported name through re-exports and barrels, parsing only the files that mention it.
import { LIMITS } from '../limits.js';
import type { LoadProblem, ModuleLoader, Resolution } from '../syntax/loader.js';
import { declarationsOf, exportsOf, type ImportedName } from '../syntax/declarations.js';
import { query } from '../syntax/queries.js';

/** Where an import leads. A `name` of `*` is the module as a whole. */
export type Origin =
  | { readonly kind: 'variable'; readonly file: string; readonly name: string }
  /** A default export, or a property of `module.exports`: known only once the module has run. */
  | { readonly kind: 'export'; readonly file: string; readonly name: string }
  | {
      readonly kind: 'package';
      readonly packageName: string;
      readonly subpath: string;
      readonly name: string;
    }
  /** A file that a bundler turns into a string. */
  | { readonly kind: 'text'; readonly file: string; readonly name: 'default' }
  | { readonly kind: 'unseen'; readonly reason: string };

const TOO_FAR: Origin = { kind: 'unseen', reason: 'it is re-exported too many times' };

const UNRESOLVED = 'does not resolve';

/** Whether a value is unknown because its import leads nowhere. */
export const isUnresolved = ({ reason }: { readonly reason?: string }): boolean =>
  reason?.endsWith(UNRESOLVED) === true;

/** Why a value from a file that cannot be used is unknown. */
export const leftOut = ({ problem }: LoadProblem): string =>
  `the file that it comes from is left out: ${problem}`;

const DECLARING_WORDS = ['const', 'function', 'async function', 'class', 'enum', 'type', 'interface', 'let'];

type Imported = Omit<ImportedName, 'type'>;

const outsideProject = (
  target: Exclude<Resolution, { kind: 'file' }>,
  { specifier, name }: Imported,
): Origin =>
  target.kind === 'missing'
    ? { kind: 'unseen', reason: `the import of '${specifier}' ${UNRESOLVED}` }
    : { kind: 'package', packageName: target.name, subpath: target.subpath, name };

/** Vite's `?raw` asks for a file's text, which is also all that a loader for `.lua` can give. */
const IMPORTS_TEXT = /\?raw$|\.lua$/;

const asText = (file: string, { specifier, name }: Imported): Origin | undefined =>
  /^(default|\*)$/.test(name) && IMPORTS_TEXT.test(specifier)
    ? { kind: 'text', file, name: 'default' }
    : undefined;

function follow(
  loader: ModuleLoader,
  importer: string,
  imported: Imported,
  seen: Set<string>,
): Origin | undefined {
  const target = loader.resolve(imported.specifier, importer);
  return target.kind === 'file'
    ? (asText(target.file, imported) ?? search(loader, target.file, imported.name, seen))
    : outsideProject(target, imported);
}

function searchStars(
  loader: ModuleLoader,
  file: string,
  stars: readonly string[],
  name: string,
  seen: Set<string>,
): Origin | undefined {
  const targets = stars.map((specifier) => ({ specifier, target: loader.resolve(specifier, file) }));
  // Many files mention a name, so those that plainly declare it come first.
  const declarations = DECLARING_WORDS.map((kind) => `export ${kind} ${name}`);
  for (const prefilter of [declarations, [name], ['export *']]) {
    for (const { target } of targets) {
      if (target.kind !== 'file') continue;
      const mentions = (needle: string): boolean => loader.mentions(target.file, needle);
      // One search for the name rules most files out before the many for its declarations.
      const isPromising = (prefilter !== declarations || mentions(name)) && prefilter.some(mentions);
      const found = isPromising ? search(loader, target.file, name, seen) : undefined;
      if (found === TOO_FAR) return found;
      if (found && found.kind !== 'unseen' && (found.kind !== 'package' || prefilter[0] === name))
        return found;
    }
  }
  const outside = targets.find(({ target }) => target.kind !== 'file');
  return outside && follow(loader, file, { specifier: outside.specifier, name }, seen);
}

function search(loader: ModuleLoader, file: string, name: string, seen: Set<string>): Origin | undefined {
  if (name === '*') return { kind: 'export', file, name };
  if (seen.has(`${file} ${name}`)) return undefined;
  if (seen.size > LIMITS.filesOfExport) return TOO_FAR;
  seen.add(`${file} ${name}`);
  const module = loader.load(file);
  if ('problem' in module) return { kind: 'unseen', reason: leftOut(module) };
  const { named, stars, isEsm, defaultNode } = exportsOf(module.program);
  if (!isEsm || (name === 'default' && defaultNode)) return { kind: 'export', file, name };
  const local = named.get(name);
  if (local === undefined)
    return name === 'default' ? undefined : searchStars(loader, file, stars, name, seen);
  const imported = typeof local === 'string' ? declarationsOf(module.program).values.get(local) : local;
  if (imported?.type === 'import') return follow(loader, file, imported, seen);
  return typeof local === 'string' ? { kind: 'variable', file, name: local } : undefined;
}

export const originOfExport = query(
  'export',
  (loader: ModuleLoader, file: string, name: string): Origin =>
    search(loader, file, name, new Set()) ?? {
      kind: 'unseen',
      reason: `no export named \`${name}\` was found`,
    },
);

export function originOfImport(loader: ModuleLoader, importer: string, imported: Imported): Origin {
  const target = loader.resolve(imported.specifier, importer);
  return target.kind === 'file'
    ? (asText(target.file, imported) ?? originOfExport(loader, target.file, imported.name))
    : outsideProject(target, imported);
}
