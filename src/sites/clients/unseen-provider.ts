// What the project may have done to a client that is handed in by code that cannot be seen.
import { areClientOptions, areModuleOptions } from '../../guesses/options.js';
import { mayNameClient } from '../../guesses/receivers.js';
import type { Project } from '../../project/project.js';
import { isClass, isFunction, keyName, nameOf, nodesIn, unwrap, type Node } from '../../syntax/nodes.js';
import { outlineOf, type Outline, type Routine, type Write } from '../../syntax/outline.js';
import { constant, unseen, type Value } from '../../trace/index.js';
import { isWithinReach } from '../discovery/reach.js';
import { IMPORTS_CLIENT } from '../discovery/receiver-evidence.js';
import { taggedSettings } from '../discovery/unseen-settings.js';
import { query } from '../../syntax/queries.js';

export const KEY_PREFIX = 'keyPrefix';

const CLIENT_CLASS = /(Redis|Valkey|Cluster)$/;

type FileTest = (project: Project, file: string, word: string) => boolean;

/** Makes the test of whether a file within reach imports a client library, has a word, and passes `test`. */
function inSomeClientFile(name: string, test: (outline: Outline, word: string) => boolean): FileTest {
  const passes = query(`${name} in`, (project: Project, file: string, word: string) => {
    const module = project.load(file);
    return 'program' in module && test(outlineOf(module), word);
  });
  const passing = query(name, (project: Project, word: string) =>
    project
      .filesMatching(IMPORTS_CLIENT)
      .filter((file) => project.mentions(file, word) && passes(project, file, word)),
  );
  return (project, file, word) => passing(project, word).some((other) => isWithinReach(project, file, other));
}

const buildsClient = inSomeClientFile('builds a client', ({ calls }) =>
  calls.some(({ node, name }) =>
    (node.type === 'NewExpression' ? CLIENT_CLASS : /^create(Client|Cluster)$/).test(name),
  ),
);

/** Such a client has no prefix, unless the project sets one with a tag, which may well be meant for it. */
export function assumedPrefix(project: Project, file: string): Value | undefined {
  const configured = project.configuration.values[KEY_PREFIX];
  if (configured !== undefined) return constant(configured);
  const [setting, ...others] = taggedSettings(project, KEY_PREFIX, file).filter(areClientOptions);
  if (!setting) return undefined;
  const isForEveryClient =
    others.length === 0 &&
    areModuleOptions(setting) &&
    !setting.isInList &&
    !buildsClient(project, file, '(');
  if (setting.text !== undefined && isForEveryClient) return constant(setting.text, setting.place);
  const where = project.relativePath(setting.place.file);
  return unseen(KEY_PREFIX, `the client is handed in, and ${where} sets one with a hash tag`, []);
}

const overrides = ({ node }: Routine, method: string): boolean =>
  isClass(node) &&
  CLIENT_CLASS.test((node.superClass && nameOf(node.superClass)) ?? '') &&
  node.body.body.some((member) => 'key' in member && keyName(member.key) === method);

/** What is made from the method itself, as by `promisify`, still sends the command. */
function replaces({ node, target }: Write, method: string): boolean {
  if (node.type !== 'AssignmentExpression' || target.type !== 'MemberExpression') return false;
  const isMethod = (part: Node): boolean => part.type === 'MemberExpression' && nameOf(part) === method;
  const owner = nameOf(target.object) ?? '';
  const isOwn = isFunction(unwrap(node.right)) || !nodesIn(node.right).some(isMethod);
  return (owner === 'prototype' || mayNameClient(owner)) && isOwn;
}

const replacesMethod = inSomeClientFile(
  'replaces a method',
  ({ routines, writes }, method) =>
    routines.some((routine) => overrides(routine, method)) ||
    (writes.get(`.${method}`) ?? []).some((write) => replaces(write, method)),
);

/** Whether the project gives some client another function for a command, which may well split it. */
export const mayBeReplaced = (project: Project, method: string, file: string): boolean =>
  replacesMethod(project, file, method);
