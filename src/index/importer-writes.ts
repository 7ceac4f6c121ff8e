// Where one module writes to an object or a list that it imports from another.
import { addTo, groupBy } from '../keys/collections.js';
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

const isAddition = ({ kind }: Write): boolean => kind === 'add';

/** A name stands for the members, or for the variables, that have it. */
const SELECTIONS = {
  member: ({ target }: Write, name: string) => target.type === 'MemberExpression' && nameOf(target) === name,
  variable: (write: Write, name: string) =>
    (isAddition(write) ? nameOf(write.target) : variableOf(write)) === name,
};

type Subject = keyof typeof SELECTIONS;

function writesIn(loader: ModuleLoader, file: string, subject: Subject, name: string): ImporterWrite[] {
  const module = loader.load(file);
  if ('problem' in module) return [];
  return writesOf(module)
    .filter((write) => SELECTIONS[subject](write, name))
    .flatMap((write) => {
      const imported = importedAt(pathIn(module, write.target));
      const origin =
        imported && originOfImport(loader, file, { ...imported, name: imported.members[0] ?? 'default' });
      return origin && 'file' in origin ? { ...write, exporter: origin.file } : [];
    });
}

/** A query, so that an edit of one of the many files that call `redis.set` spares the others. */
const writesSummarised = query(
  'writes to an import',
  (loader: ModuleLoader, file: string, subject: Subject, name: string) =>
    groupBy(writesIn(loader, file, subject, name), ({ exporter }) => exporter).map((own) => ({
      exporter: own[0].exporter,
      adds: own.some(isAddition),
      assigns: !own.every(isAddition),
    })),
);

export interface ImporterWrites {
  /** To the member itself, or to the members of the variable. */
  readonly assignments: readonly ImporterWrite[];
  /** Something is added to what the member or the variable holds. */
  readonly hasAdditions: boolean;
}

/** What is written to the exports of the files that pass `isExporter`, if anything. */
export function importerWrites(
  loader: ModuleLoader,
  subject: Subject,
  name: string,
  isExporter: (file: string) => boolean,
): ImporterWrites | undefined {
  const found = (filesByName(loader).get(name) ?? []).flatMap((file) =>
    writesSummarised(loader, file, subject, name)
      .filter(({ exporter }) => isExporter(exporter))
      .map((summary) => ({ ...summary, file })),
  );
  if (found.length === 0) return undefined;
  const assignments = found
    .filter(({ assigns }) => assigns)
    .flatMap(({ file, exporter }) =>
      writesIn(loader, file, subject, name).filter(
        (write) => write.exporter === exporter && !isAddition(write),
      ),
    );
  return { assignments, hasAdditions: found.some(({ adds }) => adds) };
}
