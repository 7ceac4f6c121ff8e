// Where one module writes to an object or a list that it imports from another.
import { addTo } from '../keys/collections.js';
import { importedAt } from '../syntax/imports.js';
import type { ModuleLoader, SourceModule, TextTest } from '../syntax/loader.js';
import { pathIn } from '../syntax/node-paths.js';
import { nameOf, perNode, unwrap } from '../syntax/nodes.js';
import { outlineOf, type Write } from '../syntax/outline.js';
import { query } from '../syntax/queries.js';
import { isTestFile } from './callers.js';
import { originOfImport } from './exports.js';

export interface ImporterWrite extends Write {
  /** The file that the import leads to. */
  readonly exporter: string;
}

const PATH = String.raw`(?<![\w$.])([\w$]+(?:!?\??\.[\w$]+|\[[^\][\n]*\])*)`;

/** Each way to write comes first and then looks back, which is far quicker than to try every name. */
const WRITES = [
  new RegExp(String.raw`=(?![=>])(?<=(?:\.[\w$]+|\])\s*[?|+]{0,2}=)(?<=${PATH}\s*[?|+]{0,2}=)`, 'g'),
  new RegExp(String.raw`\.(?:push|unshift|splice|add|set)\((?<=${PATH}!?\??\.\w+\()`, 'g'),
  new RegExp(String.raw`\b(?:assign|merge|extend)\(\s*${PATH}\s*,`, 'g'),
];

const IMPORT = /import\s[\w$\s,*{}]*(?:from|=)/g;
const REQUIRE = /require\((?<=(?:const|let|var)\s([\w$\s,:{}]*)=\s*(?:\w+\()?require\()/g;

const wordsIn = (text: string): string[] => text.match(/[\w$]+/g) ?? [];

/** Going by its text: the imported variables that a file writes to, and their members that it does. */
function namesWrittenBy(text: string): string[] {
  const paths = WRITES.flatMap((pattern) => Array.from(text.matchAll(pattern), ([, path = '']) => path))
    .filter((path) => !path.startsWith('this.'))
    .map(wordsIn);
  if (paths.length === 0) return [];
  const required = text.includes('require(') ? Array.from(text.matchAll(REQUIRE), ([, names]) => names) : [];
  const imports = [...(text.match(IMPORT) ?? []), ...required].join();
  const isImported = (name = ''): boolean => imports.includes(name) && wordsIn(imports).includes(name);
  return [...new Set(paths.filter(([root]) => isImported(root)).flat())];
}

const WRITES_TO_IMPORT: TextTest = {
  id: 'writes to an import',
  test: (text) => namesWrittenBy(text).length > 0,
};

const namesWrittenIn = query('imports written', (loader: ModuleLoader, file: string) =>
  namesWrittenBy(loader.readText(file) ?? ''),
);

const filesByName = query(
  'writers of imports',
  (loader: ModuleLoader): ReadonlyMap<string, readonly string[]> => {
    const files = new Map<string, string[]>();
    for (const file of loader.filesMatching(WRITES_TO_IMPORT).filter((own) => !isTestFile(loader, own)))
      for (const name of namesWrittenIn(loader, file)) addTo(files, name, file);
    return files;
  },
);

const writesOf = perNode((module: SourceModule): Write[] => [
  ...new Set([...outlineOf(module).writes.values()].flat()),
]);

/** The variable of `variable.member = value`. */
function variableOf({ target, kind }: Write): string | undefined {
  const object = kind !== 'add' && target.type === 'MemberExpression' ? unwrap(target.object) : undefined;
  return object?.type === 'Identifier' ? object.name : undefined;
}

function writesIn(loader: ModuleLoader, file: string, isWanted: (write: Write) => boolean): ImporterWrite[] {
  const module = loader.load(file);
  if ('problem' in module) return [];
  return writesOf(module)
    .filter(isWanted)
    .flatMap((write) => {
      const imported = importedAt(pathIn(module, write.target));
      const origin =
        imported && originOfImport(loader, file, { ...imported, name: imported.members[0] ?? 'default' });
      return origin && 'file' in origin ? { ...write, exporter: origin.file } : [];
    });
}

const writesNamed = (
  loader: ModuleLoader,
  name: string,
  isWanted: (write: Write) => boolean,
): ImporterWrite[] =>
  filesByName(loader)
    .get(name)
    ?.flatMap((file) => writesIn(loader, file, isWanted)) ?? [];

/** The assignments and additions to members of one name. */
export const importerWritesToMember = (loader: ModuleLoader, name: string): ImporterWrite[] =>
  writesNamed(loader, name, ({ target }) => target.type === 'MemberExpression' && nameOf(target) === name);

/** The additions to what the variables of one name hold, and the assignments to their members. */
export const importerWritesToVariable = (loader: ModuleLoader, name: string): ImporterWrite[] =>
  writesNamed(loader, name, (write) =>
    write.kind === 'add' ? nameOf(write.target) === name : variableOf(write) === name,
  );
