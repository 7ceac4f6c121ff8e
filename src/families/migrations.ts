// Code that uses two spellings of a key on purpose, to move from the one to the other.
import { isMigrationName } from '../guesses/key-names.js';
import { groupBy, indexBy, type NonEmpty } from '../keys/collections.js';
import { constantText, placeId, samePlace, show, type Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import { isReadOnly } from '../redis/commands.js';
import { callsOf } from '../operations/calls.js';
import { placeOfPath, pathAt } from '../operations/node-paths.js';
import { nameOfDefinition } from '../syntax/naming.js';
import { assemblyOf } from './assembly.js';
import type { Use } from './model.js';
import { withoutBraces } from './shape.js';
import { bindingOf, functionAt } from './source.js';

const REMOVES = /^(del|unlink|getdel|rename(nx)?|dump)$/;

const senderOf = (project: Project, { command }: Use): Place => functionAt(project, command.place);

const writerOf = (project: Project, { key }: Use): string =>
  placeId(functionAt(project, assemblyOf(project, key.pattern) ?? key.place));

/** The functions that call the one which sends a key. */
function callersOf(project: Project, use: Use): string[] {
  const sender = pathAt(project, senderOf(project, use));
  const calls = (sender && callsOf(project, sender)) ?? [];
  return calls.map((call) => placeId(functionAt(project, placeOfPath(call))));
}

/** Whether a place holds the variable of a `for…of` loop, or the parameter of a callback. */
function isElementAt(project: Project, place: Place): boolean {
  const { node, parent } = bindingOf(project, place)?.scope ?? {};
  return node?.type === 'ForOfStatement' || parent?.node.type === 'CallExpression';
}

/** The same for two uses that do the same for the same ids, such as setting the same field. */
const actionOf = ({ command: { name, values }, key }: Use): string =>
  [name, withoutBraces(show(key.pattern)), values[0] && constantText(values[0])].join('\0');

/**
 * Whether a function that sends an odd spelling knows of the usual one: it does the same to both, or it moves
 * the odd key to the usual one. Both in one batch are that batch's fault.
 */
function knowsBoth(project: Project, odd: NonEmpty<Use>, usual: readonly Use[]): boolean {
  const names = odd.map(({ command }) => command.name);
  const sender = pathAt(project, senderOf(project, odd[0]));
  const moves =
    isMigrationName((sender && nameOfDefinition(sender)) ?? '') ||
    (names.some(isReadOnly) && names.some((name) => REMOVES.test(name)));
  const areTwins = (use: Use, twin: Use): boolean => {
    const [{ command, key }, { command: other }] = [use, twin];
    if (other === command || (other.batch && command.batch && samePlace(other.batch, command.batch)))
      return true;
    if (!samePlace(other.place, command.place))
      return actionOf(use) === actionOf(twin) || (moves && !isReadOnly(other.name));
    // One call sends both from a script or a loop. In a wrapper, its callers may know nothing of each other.
    return (
      command.luaLine !== undefined ||
      isElementAt(project, key.place) ||
      writerOf(project, use) === writerOf(project, twin)
    );
  };
  return odd.some((use) => usual.some((twin) => areTwins(use, twin)));
}

/** The uses of odd spellings that belong to a migration. */
export function migrationsAmong(project: Project, odd: readonly Use[], usual: readonly Use[]): Set<Use> {
  const senderIdOf = (use: Use): string => placeId(senderOf(project, use));
  const bySender = indexBy(usual, senderIdOf);
  const reads = new Set(
    usual
      .filter(({ command }) => isReadOnly(command.name))
      .flatMap((use) => [senderIdOf(use), ...callersOf(project, use)].map((id) => id + use.command.name)),
  );
  // `readNew(id) ?? readOld(id)`: whoever calls the odd read makes the usual one too.
  const isFallback = (use: Use): boolean => {
    const callers = callersOf(project, use);
    return callers.length > 0 && callers.every((id) => reads.has(id + use.command.name));
  };
  const isDeliberate = (uses: NonEmpty<Use>): boolean => {
    const beside = bySender.get(senderIdOf(uses[0]));
    return beside ? knowsBoth(project, uses, beside) : uses.every(isFallback);
  };
  return new Set(
    groupBy(odd, (use) => senderIdOf(use) + writerOf(project, use))
      .filter(isDeliberate)
      .flat(),
  );
}
