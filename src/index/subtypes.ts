// The classes that implement an interface or extend a class.
import { declarationsOf } from '../syntax/declarations.js';
import type { ModuleLoader, SourceModule } from '../syntax/loader.js';
import { isClass, keyName, nameOf, type Node } from '../syntax/nodes.js';
import { outlineOf, type Routine } from '../syntax/outline.js';
import { isTestFile } from './callers.js';
import { holds, wordIn } from './candidates.js';
import { originOfImport } from './exports.js';
import { query } from '../syntax/queries.js';

/** A class or an interface, by the file that declares it. */
export interface TypeName {
  readonly file: string;
  readonly name: string;
}

/** Whether a name in a heritage clause means a type. One that leads nowhere, as a global's does, goes by spelling. */
function means(loader: ModuleLoader, module: SourceModule, written: Node, type: TypeName): boolean {
  const local = keyName(written) ?? '';
  const { values, types } = declarationsOf(module.program);
  const declaration = values.get(local);
  const origin =
    declaration?.type === 'import' ? originOfImport(loader, module.file, declaration) : undefined;
  if (origin?.kind === 'variable') return origin.file === type.file && origin.name === type.name;
  if (origin?.kind === 'package') return false;
  const isOwn = !origin && (types.has(local) || declaration?.type === 'ClassDeclaration');
  return nameOf(written) === type.name && (!isOwn || module.file === type.file);
}

function routinesIn(loader: ModuleLoader, file: string): readonly Routine[] {
  const module = loader.load(file);
  return 'problem' in module ? [] : outlineOf(module).routines;
}

const isSubtype = (loader: ModuleLoader, { node, module }: Routine, type: TypeName): boolean =>
  isClass(node) &&
  [node.superClass, ...(node.implements ?? []).map(({ expression }) => expression)].some(
    (parent) => parent && means(loader, module, parent, type),
  );

const filesWithSubtypes = query('subtypes', (loader: ModuleLoader, type: TypeName): string[] => {
  const word = wordIn(type.name);
  const mayInherit = new RegExp(String.raw`\b(?:implements|extends)\s[^{;]{0,300}${word}|${word}\s+as\s`);
  return loader
    .filesMentioning(type.name)
    .filter((file) => !isTestFile(loader, file) && holds(loader, file, mayInherit))
    .filter((file) => routinesIn(loader, file).some((routine) => isSubtype(loader, routine, type)));
});

/** The direct subtypes outside tests. */
export const subtypesOf = (loader: ModuleLoader, { file, name }: TypeName): readonly Routine[] =>
  loader.derive(`classes below ${name} ${file}`, () =>
    filesWithSubtypes(loader, { file, name })
      .flatMap((other) => routinesIn(loader, other))
      .filter((routine) => isSubtype(loader, routine, { file, name })),
  );
