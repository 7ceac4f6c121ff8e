// The files that may use a module or a method, going by their text. Their trees say whether they do.
import path from 'node:path';
import { addTo } from '../keys/collections.js';
import { LIMITS } from '../limits.js';
import { searchableForms, withPrefilter, type ModuleLoader } from '../syntax/loader.js';
import { nameOfDefinition, ownerOf } from '../syntax/naming.js';
import { isClass, nameOf } from '../syntax/nodes.js';
import type { Routine } from '../syntax/outline.js';
import { query } from '../syntax/queries.js';

/** More files than this that mention a name show it to be a common word. */
const COMMON_NAME_FILES = 12;

const escaped = (name: string): string => name.replace(/[^\w]/g, '\\$&');

/** The name comes first, since a search is quickest for what starts with plain text. */
export const wordIn = (name: string): string =>
  String.raw`${escaped(name)}(?<![\w$]${escaped(name)})(?![\w$])`;

export const holds = (loader: ModuleLoader, file: string, pattern: RegExp): boolean =>
  searchableForms(loader.readText(file) ?? '').some((text) => pattern.test(text));

const holdsPattern = query('holds', (loader: ModuleLoader, file: string, source: string) =>
  holds(loader, file, new RegExp(source)),
);

/** The same, for a caller that must not run again whenever the file changes. The pattern has no flags. */
export const mayMatch = (loader: ModuleLoader, file: string, { source }: RegExp): boolean =>
  holdsPattern(loader, file, source);

const capturedIn = (loader: ModuleLoader, file: string, pattern: RegExp): string[] =>
  searchableForms(loader.readText(file) ?? '').flatMap((text) =>
    Array.from(text.matchAll(pattern), ([, first, second]) => first ?? second ?? ''),
  );

export function stemOf(file: string): string {
  const stem = path.basename(file).replace(/\.[^.]+$/, '');
  return stem === 'index' ? path.basename(path.dirname(file)) : stem;
}

export function leadsTo(
  loader: ModuleLoader,
  importer: string,
  specifier: string | undefined,
  file: string,
): boolean {
  const target = specifier === undefined ? undefined : loader.resolve(specifier, importer);
  return target?.kind === 'file' && target.file === file;
}

const NAMELESS = String.raw`(?:from|require\s*\(|import\s*\()\s*['"](\.[./]*(?:index[.\w]*)?)['"]|\*\s*as\s+\w+\s+from\s*['"]([~#@$][^'"]*)`;
const HAS_NAMELESS_IMPORT = withPrefilter(new RegExp(NAMELESS), ["'.", '".', '* as']);

/** By file, the importers that need not spell its name: with `.`, `../index` or an alias of a whole module. */
const namelessImports = query(
  'nameless imports',
  (loader: ModuleLoader): ReadonlyMap<string, readonly string[]> => {
    const importers = new Map<string, string[]>();
    for (const importer of loader.filesMatching(HAS_NAMELESS_IMPORT)) {
      for (const specifier of capturedIn(loader, importer, new RegExp(NAMELESS, 'g'))) {
        const target = loader.resolve(specifier, importer);
        if (target.kind === 'file') addTo(importers, target.file, importer);
      }
    }
    return importers;
  },
);

/** The files with a specifier that ends in the name of a file, or of the package whose entry it may be. */
const importersByPath = query(
  'importers by path',
  (loader: ModuleLoader, file: string): readonly string[] => {
    const home = loader.packageDirectory(file);
    const isEntry = /^((src|lib|dist)[\\/])?(index|main)\.\w+$/.test(path.relative(home, file));
    const stems = new Set([stemOf(file), ...(isEntry ? [path.basename(home)] : [])]);
    const named = [...stems].flatMap((stem) => {
      const specifier = new RegExp(
        String.raw`['"]([^'"\s]{0,200}/${escaped(stem)}(?:/index)?(?:\.\w+|/)?)['"]`,
        'g',
      );
      return loader
        .filesMentioning(`/${stem}`)
        .filter((other) =>
          capturedIn(loader, other, specifier).some((own) => leadsTo(loader, other, own, file)),
        );
    });
    return [...named, ...(namelessImports(loader).get(file) ?? [])];
  },
);

/** The files that import a name in braces, from a module that is not known to be another. */
function importersByName(loader: ModuleLoader, file: string, name: string): readonly string[] {
  const mentions = loader.filesMentioning(name);
  const word = new RegExp(wordIn(name));
  if (mentions.length <= COMMON_NAME_FILES) return mentions.filter((other) => holds(loader, other, word));
  const clause = new RegExp(
    String.raw`${word.source}[\w\s,:$]{0,2000}\}\s*(?:from|=\s*(?:await\s+import|require)\s*\()\s*['"]([^'"]+)`,
    'g',
  );
  const mayLeadHere = (importer: string, specifier: string): boolean =>
    loader.resolve(specifier, importer).kind === 'missing' || leadsTo(loader, importer, specifier, file);
  return mentions.filter((other) => capturedIn(loader, other, clause).some((own) => mayLeadHere(other, own)));
}

export const PASSES_IMPORTS_ON =
  /\bexport\s*(?:\*|\{[^{}]*\}\s*from)|\bexports\b[^;]{0,200}\brequire\s*\(|export_?[sS]tar/;
export const TAKES_WHOLE_MODULE = /\*\s*as\s|\b(?:require|import)\s*\(/;
export const CALLS_COMPUTED_MEMBER = /\]\s*(?:\?\.|!)?\(|=\s*[\w.]+\[[a-z_]/;

/** The files that may import a name from a file. The pattern `alsoIf` adds those that need not spell the name. */
export const importersOf = query(
  'importers',
  (loader: ModuleLoader, file: string, name: string | undefined, alsoIf: string): readonly string[] => {
    const byPath = importersByPath(loader, file);
    if (name === undefined || name === 'default') return [...new Set(byPath)];
    const pattern = new RegExp(alsoIf);
    const near = byPath.filter((other) => loader.mentions(other, name) || holds(loader, other, pattern));
    return [...new Set([...near, ...importersByName(loader, file, name)])].sort();
  },
);

const LOADS_COMPUTED_FILE = withPrefilter(
  /\b(?:require|import)\s*\(\s*(?:`[^`]*\$|['"][^'"]*['"]\s*\+|[\w.]*(?:join|resolve)\(|__dirname)/,
  ['require', 'import(', 'import ('],
);

/** The files that may load a module by a computed name: those of its package that name its folder, or are in it. */
export const loadersOf = query('loaders', (loader: ModuleLoader, file: string): readonly string[] => {
  const folder = path.dirname(file.replace(/[\\/]index\.\w+$/, ''));
  return loader
    .filesMatching(LOADS_COMPUTED_FILE)
    .filter((other) => path.dirname(other) === folder || loader.mentions(other, path.basename(folder)))
    .filter((other) => loader.packageDirectory(other) === loader.packageDirectory(file));
});

/** Whether a file may list the folder of another, and load what it finds there. */
export const mayListFolderOf = (loader: ModuleLoader, lister: string, file: string): boolean =>
  loader.mentions(lister, 'readdir') &&
  mayMatch(loader, lister, new RegExp(`['"\`/]${escaped(path.basename(path.dirname(file)))}/?['"\`]`));

/** The names of what makes a member's object: its class, its variable, or the function around it. */
function makersOf(routine: Routine): string[] {
  const owner = ownerOf(routine);
  const ownerName =
    owner && ('routine' in owner ? nameOfDefinition(owner.routine.nodePath) : nameOf(owner.node));
  const names = [ownerName, routine.parent && nameOfDefinition(routine.parent.nodePath)];
  return [...new Set(names)].flatMap((name) =>
    name && !/^(default|exports|module)$/.test(name) ? name : [],
  );
}

function parentsOf({ parent }: Routine): string[] {
  if (!parent || !isClass(parent.node)) return [];
  const { superClass, implements: interfaces = [] } = parent.node;
  return [superClass, ...interfaces.map(({ expression }) => expression)].flatMap(
    (node) => (node && nameOf(node)) ?? [],
  );
}

/** The names that `before` captures in front of the name of a class or a factory. */
const namesBefore = query(
  'names before',
  (loader: ModuleLoader, maker: string, before: string): readonly string[] => {
    const pattern = new RegExp(`${wordIn(maker)}(?<=${before}${escaped(maker)})`, 'g');
    const files = loader.filesMentioning(maker).slice(0, LIMITS.callerFiles);
    return [...new Set(files.flatMap((file) => capturedIn(loader, file, pattern)))];
  },
);

const AS_EXPORT = String.raw`export (?:const|let|(?:async )?function) (\w+)[^;]{0,200}?`;
const AS_FIELD = String.raw`\b(\w{1,40})[?!]?\s*(?::|[:=]\s*new)\s*`;

/** How a specifier ends that names one of the folders around a file. */
const foldersAround = (loader: ModuleLoader, file: string): string[] =>
  path
    .relative(loader.packageDirectory(file), path.dirname(file))
    .split(path.sep)
    .filter(Boolean)
    .flatMap((name) => [`/${name}'`, `/${name}"`]);

/** What the text of a member's users may know it by. */
interface Member {
  readonly name: string;
  readonly file: string;
  readonly makers: readonly string[];
  readonly parents: readonly string[];
  /** A function adds it to an object that the function is given. */
  readonly isMixedIn: boolean;
}

/** Of the files that use a common name, those that name the member's class, interface, module or instance. */
function relatedTo(loader: ModuleLoader, member: Member, files: readonly string[]): string[] {
  const { name, makers, parents } = member;
  const exported = makers.flatMap((maker) => namesBefore(loader, maker, AS_EXPORT));
  const fields = makers.flatMap((maker) => namesBefore(loader, maker, AS_FIELD));
  const words = [...makers, ...exported, ...parents, `/${stemOf(member.file)}`];
  // What a mixin adds to the object that it is given goes by the name of the folder around it.
  if (member.isMixedIn) words.push(...foldersAround(loader, member.file));
  const related = new Set(words.flatMap((word) => loader.filesMentioning(word)));
  const onField = new RegExp(
    String.raw`\.${wordIn(name)}(?<=\.(?:${fields.join('|')})[\s?!]*\.${escaped(name)})`,
  );
  const withField = new Set(fields.flatMap((field) => loader.filesMentioning(`.${field}`)));
  return files.filter((file) => related.has(file) || (withField.has(file) && holds(loader, file, onField)));
}

const usersOf = query('users', (loader: ModuleLoader, member: Member): readonly string[] => {
  const { name } = member;
  const mentions = loader.filesMentioning(name);
  const used = new RegExp(String.raw`${wordIn(name)}\s*(?:[(<,){}:;]|\?\.|\.(?:bind|call|apply)|$)`, 'm');
  const isCommon = mentions.length > COMMON_NAME_FILES;
  const home = loader.packageDirectory(member.file);
  const isForeign = (file: string): number => Number(loader.packageDirectory(file) !== home);
  return (isCommon ? relatedTo(loader, member, mentions) : mentions)
    .filter((file) => holds(loader, file, used))
    .sort((a, b) => isForeign(a) - isForeign(b));
});

/** The files that may call or pass on a routine as a member of this name, those of its own package first. */
export const usersOfMember = (loader: ModuleLoader, routine: Routine, name: string): readonly string[] =>
  usersOf(loader, {
    name,
    file: routine.module.file,
    makers: makersOf(routine),
    parents: parentsOf(routine),
    isMixedIn: routine.parent?.parent !== undefined && !isClass(routine.parent.node),
  });
