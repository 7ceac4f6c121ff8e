import path from 'node:path';
import { fieldsOf, jsonFields, stringOf } from './json.js';
import { DEPENDENCY_FIELDS } from './packages.js';
import { ancestors, isInside, relativePath } from './paths.js';

export interface Dependency {
  /** The name under which it is installed. */
  readonly name: string;
  /** As written in `package.json`; empty if it is not listed. */
  readonly range: string;
  /** The folder of the package that wants it. */
  readonly directory: string;
}

type Find = (text: string, dependency: Dependency, lockFolder: string) => string | undefined;

/** How to find a locked version in each kind of lock file. */
export const LOCK_FILES: Readonly<Record<string, Find>> = {
  'npm-shrinkwrap.json': inNpmLock,
  'package-lock.json': inNpmLock,
  'pnpm-lock.yaml': inPnpmLock,
  'yarn.lock': inYarnLock,
};

function inNpmLock(text: string, { name, directory }: Dependency, lockFolder: string): string | undefined {
  if (!text.includes(`${name}"`)) return undefined;
  const lock = jsonFields(text);
  const installed = ancestors(directory)
    .filter((folder) => isInside(lockFolder, folder))
    .map(
      (folder) => fieldsOf(lock.packages)[relativePath(lockFolder, path.join(folder, 'node_modules', name))],
    );
  const entry = installed.find(Boolean) ?? fieldsOf(lock.dependencies)[name];
  return versionIn(stringOf(fieldsOf(entry).version));
}

/** Cuts out the few lines that matter: parsing megabytes of YAML would take longer than the analysis. */
function inPnpmLock(text: string, { name, directory }: Dependency, lockFolder: string): string | undefined {
  const importer = relativePath(lockFolder, directory) || '.';
  const document = text.slice(text.lastIndexOf('\n---') + 1);
  const importers = yamlValue(document, 'importers', 0);
  if (importers === undefined && importer !== '.') return undefined;
  const section = importers === undefined ? document : yamlValue(importers, importer, 2);
  const indent = importers === undefined ? 0 : 4;
  const entry = DEPENDENCY_FIELDS.map((field) =>
    yamlValue(yamlValue(section, field, indent), name, indent + 2),
  ).find(Boolean);
  return versionIn(yamlValue(entry, 'version', indent + 4) ?? entry);
}

/** The text of a key's value, in YAML as pnpm prints it. */
function yamlValue(text: string | undefined, key: string, indent: number): string | undefined {
  if (text === undefined) return undefined;
  const keys = text.matchAll(new RegExp(`^ {${indent}}(?! )['"]?(.*?)['"]?:(?=\\s)`, 'gm'));
  for (const match of keys) {
    if (match[1] !== key) continue;
    return text.slice(match.index + match[0].length, keys.next().value?.index);
  }
  return undefined;
}

function inYarnLock(text: string, { name, range }: Dependency): string | undefined {
  const entries = [...text.matchAll(/^(\S.*):\r?\n {2}version:? (.*)/gm)]
    .map(([, header = '', version]) => ({ requests: header.replaceAll('"', '').split(', '), version }))
    .filter(({ requests }) => requests.some((request) => request.startsWith(`${name}@`)));
  const exact = entries.find(({ requests }) =>
    [`${name}@${range}`, `${name}@npm:${range}`].some((request) => requests.includes(request)),
  );
  // `resolutions` and catalogs change the range that is recorded.
  const versions = new Set((exact ? [exact] : entries).map(({ version }) => versionIn(version)));
  return versions.size === 1 ? [...versions][0] : undefined;
}

/** Leaves out what lock files put around a version: quotes, an alias, the versions of peers. */
function versionIn(text: string | undefined): string | undefined {
  return /(?:^|[\s"'@/])(\d+\.\d+\.\d+(?:-[\da-z.-]+)?)/i.exec(text ?? '')?.[1];
}
