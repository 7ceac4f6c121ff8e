// Settings that are loaded from files or from the environment. Their formats are not read, only searched for a name.
import path from 'node:path';
import { isTestFile } from '../../index/callers.js';
import type { Project } from '../../project/project.js';
import { query } from '../../syntax/queries.js';
import type { Unknown } from '../../trace/index.js';

/** The packages that load a package's `config` folder. */
const LOADERS = new Set(['config', 'wild-config', '@zone-eu/wild-config']);

const HOLDS_ENVIRONMENT = /^\.env|compose.*\.ya?ml$/;

/** Whether an object comes from such a package, or is parsed from a variable of the environment. */
export function isLoadedSettings({ packageName = '', origin, owner, from }: Unknown): boolean {
  return origin === 'environment' ? (owner ?? from) !== undefined : LOADERS.has(packageName);
}

const namesIn = query('settings name', (project: Project, home: string, option: string): boolean => {
  const filesIn = (folder: string): string[] =>
    (project.listDirectory(folder) ?? []).map((name) => path.join(folder, name));
  const files = [
    ...filesIn(path.join(home, 'config')),
    ...filesIn(home).filter((file) => HOLDS_ENVIRONMENT.test(path.basename(file))),
  ];
  return files.some((file) => project.readText(file)?.split(/\W+/).includes(option));
});

/** Whether a settings file of the package that `file` is in, or of the root, may set an option. */
export const isInSettingsFile = (project: Project, option: string, file: string): boolean =>
  [project.packageDirectory(file), project.root].some((home) => namesIn(project, home, option));

const isInSource = query('option is named', (project: Project, option: string): boolean =>
  project.filesMentioning(option).some((file) => !isTestFile(project, file)),
);

/** An option that a project spells nowhere is not set by that project, however its options are put together. */
export const isNeverNamed = (project: Project, option: string, file: string): boolean =>
  !isInSource(project, option) && !isInSettingsFile(project, option, file);
