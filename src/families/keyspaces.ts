// Which clients may lead to different servers, and so have families of their own.
import { distinctBy, groupBy, indexBy } from '../keys/collections.js';
import { placeId, type Place } from '../keys/pattern.js';
import { memoise } from '../project/memo.js';
import type { Project } from '../project/project.js';
import type { Analysis, Client, Command } from '../sites/model.js';
import type { Use } from './model.js';
import { textAt } from './source.js';
import { moduleVariableAt } from './variables.js';

/** A call that a key goes to: a command or a site. */
export interface Sender {
  readonly place: Place;
  readonly client?: Client;
}

/** Whether a call goes to a variable of its module that a factory fills: `const cache = open(…)`. */
function goesToOwnClient(project: Project, { place }: Command): boolean {
  const [receiver = ''] = textAt(project, place).split(/[^\w$]/, 1);
  return /^(await )?[\w$]+\(/.test(moduleVariableAt(project, place, receiver));
}

/** The ids of clients that come from one factory, and that a file holds side by side. */
function clientsKeptApart(project: Project, commands: readonly Command[]): Set<string> {
  const clientsIn = (sent: readonly Command[]): Command[] => distinctBy(sent, ({ client }) => client.id);
  return new Set(
    groupBy(commands, ({ client, place }) => placeId(client.place) + place.file)
      .filter((sent) => clientsIn(sent).length > 1)
      .map((sent) => clientsIn(sent.filter((command) => goesToOwnClient(project, command))))
      .flatMap((held) => (held.length > 1 ? held.map(({ client }) => client.id) : [])),
  );
}

/**
 * Names the keyspace that a call sends a shape to. Two clients that the project builds may lead to two
 * servers. A client that is handed in is taken for the one through which its package uses that shape.
 */
export function keyspaceNamer(
  { project, connections, commands }: Analysis,
  byShape: ReadonlyMap<string, readonly Use[]>,
): (shape: string, sender: Sender) => string {
  const built = new Set(connections.map(({ client }) => placeId(client.place)));
  const isBuilt = memoise(({ place }: Client) => built.has(placeId(place)));
  const packageOf = memoise((file: string) => project.packageDirectory(file));
  const apart = clientsKeptApart(project, commands);
  const nameOf = ({ id, place }: Client): string => (apart.has(id) ? id : placeId(place));
  const builtClientsOf = memoise((shape: string) =>
    indexBy(
      (byShape.get(shape) ?? []).filter(({ command }) => isBuilt(command.client)),
      ({ command }) => packageOf(command.place.file),
    ),
  );
  return (shape, { client, place }) => {
    if (client && isBuilt(client)) return nameOf(client);
    const home = packageOf(place.file);
    const usual = builtClientsOf(shape).get(home)?.[0].command.client;
    return usual ? nameOf(usual) : home;
  };
}
