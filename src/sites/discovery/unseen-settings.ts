// Where a value's provider cannot be seen, a framework may still take a tagged prefix there from the project's settings.
import { areQueueModuleOptions, isNamedLikePrefixOption } from '../../guesses/options.js';
import { isTestFile } from '../../index/callers.js';
import { holds } from '../../index/candidates.js';
import { propertiesIn, type WrittenProperty } from '../../index/properties.js';
import type { Project } from '../../project/project.js';
import { isWithinReach } from './reach.js';
import { isBundle } from './receiver-evidence.js';
import { query } from '../../syntax/queries.js';

const HAS_TAG = /^[\w:.-]*\{[\w:.-][^}]*\}[\w:.-]*$/;

const taggedIn = query('tagged in', (project: Project, file: string, option: string): WrittenProperty[] => {
  const mayHaveTag = new RegExp(String.raw`${option}\b(?:[^;]{0,160}?['"\`][\w:.-]*\{|['"]?\s*:\s*[A-Z])`);
  if (
    isTestFile(project, file) ||
    !holds(project, file, mayHaveTag) ||
    isBundle(project.readText(file) ?? '')
  )
    return [];
  return propertiesIn(project, file, option).filter(({ strings }) =>
    strings.some((text) => HAS_TAG.test(text)),
  );
});

const taggedAnywhere = query('tagged', (project: Project, option: string): WrittenProperty[] =>
  project.filesMentioning(option).flatMap((file) => taggedIn(project, file, option)),
);

/** Where an option is given a hash tag, within reach of the code in `file`. */
export const taggedSettings = (project: Project, option: string, file: string): WrittenProperty[] =>
  taggedAnywhere(project, option).filter(({ place }) => isWithinReach(project, file, place.file));

/** Whether an option that no visible caller sets may be given a tag all the same. Its default is then no witness. */
export const maySetWithTag = (project: Project, option: string, file: string): boolean =>
  isNamedLikePrefixOption(option) &&
  // What is written for a constructor or a queue is that object's alone.
  taggedSettings(project, option, file).some(
    (setting) => !setting.isInConstruction && !areQueueModuleOptions(setting),
  );
