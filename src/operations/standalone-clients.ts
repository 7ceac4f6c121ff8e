// Finds the standalone clients that will be sent keys on a cluster.
import { isForChannels, isForOneNode, isTwinOf, opensStandalone } from '../guesses/connections.js';
import { indexBy } from '../keys/collections.js';
import { placeId, type Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import { SENTINEL_OPTIONS } from '../redis/client-options.js';
import { commandOf } from '../redis/methods.js';
import { SERVERS } from '../redis/servers.js';
import { clusterConstructionsIn } from '../sites/discovery/cluster-constructions.js';
import type { Analysis, Client, Connection } from '../sites/model.js';
import type { SourceModule } from '../syntax/loader.js';
import { nameOfDefinition } from '../syntax/naming.js';
import { encloses, isClass, isFunction, nodesIn, perNode, placeOf } from '../syntax/nodes.js';
import { outlineOf } from '../syntax/outline.js';
import { clientsOf, variantsOf } from './built-clients.js';
import { ancestorsOf, functionAround, pathAt, statementsOf, type ModulePath } from './node-paths.js';
import { rerunIn } from './reruns.js';

function pathsAround(project: Project, { place }: Pick<Client, 'place'>): ModulePath[] {
  const nodePath = pathAt(project, place);
  return nodePath ? [nodePath, ...ancestorsOf(nodePath)] : [];
}

const firstName = (paths: readonly ModulePath[]): string => paths.map(nameOfDefinition).find(Boolean) ?? '';

/** The function that builds a client. */
const openerOf = (project: Project, client: Client): string =>
  firstName(pathsAround(project, client).filter(({ node }) => isFunction(node)));

const isExport = ({ node }: ModulePath): boolean => node.type.startsWith('Export');

const callsByReceiver = perNode((module: SourceModule) =>
  indexBy(outlineOf(module).calls, ({ receiver }) => receiver),
);

/** Any node of a cluster answers these. */
const NEEDS_NO_SLOT = /^(publish|p?subscribe|info|cluster\w*|config\w*)$/i;
const HOUSEKEEPING = /^(quit|ping|client\w*|p?unsubscribe)$/i;

/** Whether a client's file asks it only what any node answers. Other files may ask an exported one for more. */
function sendsNoKeys(project: Project, client: Client): boolean {
  const paths = pathsAround(project, client);
  const holder = firstName(paths);
  const methods = ((paths[0] && callsByReceiver(paths[0].module).get(holder)) ?? []).map(({ name }) => name);
  const keyless = methods.filter((name) => NEEDS_NO_SLOT.test(name));
  const isLocal = paths.some(({ node }) => isFunction(node) || isClass(node)) || !paths.some(isExport);
  const subscribes = keyless.some((name) => /subscribe$/i.test(name));
  const isShown = subscribes || (isLocal && keyless.length > 0) || isForChannels(holder);
  return (
    isShown && methods.every((name) => keyless.includes(name) || HOUSEKEEPING.test(name) || !commandOf(name))
  );
}

const mayMeetCluster = ({ client, options }: Connection): boolean =>
  !client.isSingleNode && !SENTINEL_OPTIONS.some((name) => typeof options[name] === 'object');

/** Whether a test, or a failure, chooses between two clients. Either then says whether Redis is a cluster. */
const isAlternativeTo = (project: Project, cluster: Place, { place }: Client): boolean =>
  cluster.file === place.file &&
  pathsAround(project, { place: cluster }).some(({ node, parent }) => {
    if (!parent || !/^((If|Switch|Try)Statement|ConditionalExpression)$/.test(parent.node.type)) return false;
    const returns = statementsOf(node).at(-1)?.type === 'ReturnStatement';
    const choice = (returns ? parent.parent : undefined) ?? parent;
    return encloses(choice.node, place) && !encloses(node, place) && place.start > parent.node.start;
  });

const testsInstance = ({ node }: ModulePath): boolean =>
  (node.type === 'IfStatement' || node.type === 'ConditionalExpression') &&
  nodesIn(node.test).some((part) => part.type === 'BinaryExpression' && part.operator === 'instanceof');

/** The clusters that no run builds, since an earlier branch takes a client that is handed in. */
const builtUnlessHandedIn = (project: Project, file: string): Place[] =>
  clusterConstructionsIn(project, file)
    .map(({ routine, node }) => placeOf(routine.module, node))
    .filter((place) => pathsAround(project, { place }).some(testsInstance));

/** Whether the names of two functions say that they open the two kinds of connection, for callers to choose from. */
function isCounterpart(project: Project, cluster: Client, client: Client): boolean {
  const opener = openerOf(project, client);
  return (
    opensStandalone(opener) ||
    (cluster.place.file === client.place.file && isTwinOf(opener, openerOf(project, cluster)))
  );
}

function isAtTopLevel(project: Project, call: Place | undefined): boolean {
  const nodePath = call && pathAt(project, call);
  return nodePath !== undefined && functionAround(nodePath) === undefined;
}

/** The standalone clients that some chain of callers builds in cluster mode, and that may be sent keys. */
export function standaloneClients(analysis: Analysis): Client[] {
  const { project, commands, connections } = analysis;
  const { topology, server } = project.configuration;
  if (topology !== 'cluster' || SERVERS[server].showsOneNode) return [];
  const inUse = [...commands, ...connections.filter(({ heldBy }) => heldBy)];
  const withKeys = new Set(inUse.map(({ client }) => placeId(client.place)));
  const [rerun, clusters] = [rerunIn(project), clientsOf(analysis, 'cluster')];
  return clientsOf(analysis, 'standalone').filter((client) => {
    const others = [
      ...clusters.map(({ place }) => place),
      ...builtUnlessHandedIn(project, client.place.file),
    ];
    if (others.some((cluster) => isAlternativeTo(project, cluster, client))) return false;
    if (!withKeys.has(placeId(client.place)) && sendsNoKeys(project, client)) return false;
    const isChosenByCallers =
      isForOneNode(openerOf(project, client)) ||
      clusters.some((cluster) => isCounterpart(project, cluster, client));
    // A module that builds the client as it loads has made no choice.
    return variantsOf(rerun, client, mayMeetCluster).some(
      ({ seen, caller }) => mayMeetCluster(seen) && (!isChosenByCallers || isAtTopLevel(project, caller)),
    );
  });
}
