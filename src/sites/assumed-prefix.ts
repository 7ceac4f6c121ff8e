// The `keyPrefix` of a client that is handed in by code that cannot be seen, such as a framework's injector.
import path from 'node:path';
import { jsonFields, stringOf } from '../project/json.js';
import { withClues, type Project } from '../project/project.js';
import { isTestFile } from '../trace/callers.js';
import { constant, unseen, type Value } from '../trace/values.js';
import { KEY_PREFIX, taggedPrefixSettings, type PrefixSetting } from './prefix-settings.js';

const BUILDS_CLIENT = withClues(/new [\w.]*(Redis|Valkey|Cluster)\(|create(Client|Cluster)\(/, [
  'Redis(',
  'Valkey(',
  'Cluster(',
  'createClient(',
]);

/** Whether `other` is in the package of `file`, or in one that it depends on. */
function isWithinReach(project: Project, file: string, other: string): boolean {
  const directory = project.packageDirectory(other);
  if (directory === project.packageDirectory(file)) return true;
  const name = stringOf(jsonFields(project.readText(path.join(directory, 'package.json'))).name);
  return name !== undefined && project.dependsOn(name, file);
}

/** Whether no client is built without a setting: a framework builds them all, or the setting's own provider does. */
function isForEveryClient(project: Project, file: string, { place }: PrefixSetting): boolean {
  return project
    .filesMatching(BUILDS_CLIENT)
    .filter((other) => isWithinReach(project, file, other) && !isTestFile(project, other))
    .every((other) => other === place.file && project.mentions(other, 'provide:'));
}

/** Such a client has no prefix, unless the project sets one with a tag, which may well be meant for it. */
export function assumedPrefix(project: Project, file: string): Value | undefined {
  const configured = project.configuration.values[KEY_PREFIX];
  if (configured !== undefined) return constant(configured);
  const [setting, ...others] = taggedPrefixSettings(project).filter(({ place }) =>
    isWithinReach(project, file, place.file),
  );
  if (!setting) return undefined;
  if (setting.text !== undefined && others.length === 0 && isForEveryClient(project, file, setting))
    return constant(setting.text, setting.place);
  const where = project.relativePath(setting.place.file);
  return unseen(KEY_PREFIX, `the client is handed in, and ${where} sets one with a hash tag`, []);
}
