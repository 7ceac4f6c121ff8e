// The methods that matter in a project only because it uses a library that sends commands through them, or
// listens to keyspace events.
import { mayNameFlowProducer, mayNameStore, mayNameSubscriber } from '../../guesses/receivers.js';
import { versionInUse } from '../../project/deno.js';
import { withPrefilter, type Project } from '../../project/project.js';
import { SCRIPTY, SCRIPTY_METHODS, storeOf, STORES, type Store } from '../../redis/libraries.js';
import { isWithinReach } from './reach.js';
import { IMPORTS_QUEUE } from './receiver-evidence.js';
import { query } from '../../syntax/queries.js';

const STORE_PACKAGES = [...new Set(STORES.map((store) => store.package))];

/** Bottleneck's groups give a limiter by this method. */
const GROUP_KEY = 'key';

const ADDS_FLOW = ['add', 'addBulk'];

const SUBSCRIBES = ['subscribe', 'psubscribe', 'pSubscribe', 'SUBSCRIBE', 'PSUBSCRIBE'];
const NAMES_KEYSPACE_CHANNEL = withPrefilter(/__key(space|event|\*)/, ['__key']);

/** The row for a package as a file gets it. `name` may end in a subpath. */
export const storeIn = (project: Project, name: string, file: string): Store | undefined =>
  STORE_PACKAGES.includes(name) ? storeOf(name, versionInUse(project, name, file)) : undefined;

const storesImportedBy = (project: Project, file: string): Store[] =>
  STORE_PACKAGES.filter((name) => ["'", '"'].some((quote) => project.mentions(file, name + quote))).flatMap(
    (name) => storeIn(project, name, file) ?? [],
  );

/** The stores that a file's package imports, or one that it depends on. */
export const storesNear = (project: Project, file: string): Store[] => [
  ...new Set(
    project
      .filesMatching(IMPORTS_QUEUE)
      .filter((other) => other === file || isWithinReach(project, file, other))
      .flatMap((other) => storesImportedBy(project, other)),
  ),
];

export const usesFlows = query('uses flows', (project: Project): boolean =>
  project.filesMatching(IMPORTS_QUEUE).some((file) => project.mentions(file, 'FlowProducer')),
);

export const libraryCallsOf = query('library calls', (project: Project): string[] => {
  const files = project.filesMatching(IMPORTS_QUEUE);
  const methods = files
    .flatMap((file) => storesImportedBy(project, file))
    .flatMap((store) => Object.keys(store.methods));
  const usesGroups = files.some(
    (file) => project.mentions(file, 'bottleneck') && project.mentions(file, 'Group('),
  );
  const scripts = files.some((file) => project.mentions(file, SCRIPTY)) ? Object.values(SCRIPTY_METHODS) : [];
  const listens = project.filesMatching(NAMES_KEYSPACE_CHANNEL).length > 0;
  return [
    ...new Set([...methods, ...scripts, ...(usesGroups ? [GROUP_KEY] : []), ...(listens ? SUBSCRIBES : [])]),
  ].sort();
});

/** Methods such as `clear` and `all` are everywhere, so their receiver must suggest the library. */
export function mayBeLibraryCall(method: string, receiver: string, fileText: string): boolean {
  if (SUBSCRIBES.includes(method))
    return mayNameSubscriber(receiver) || NAMES_KEYSPACE_CHANNEL.test(fileText);
  if (ADDS_FLOW.includes(method)) return mayNameFlowProducer(receiver);
  return method === GROUP_KEY || /^m(del|delete)$/.test(method) || mayNameStore(receiver);
}

const hasLibraryCall = query('calls a library', (project: Project, file: string, method: string): boolean => {
  const call = new RegExp(String.raw`([\w$]{0,60})[\s!?]{0,40}\.${method}\(`, 'g');
  const text = project.readText(file) ?? '';
  return [...text.matchAll(call)].some(([, receiver = '']) => mayBeLibraryCall(method, receiver, text));
});

export const filesWithLibraryCalls = (project: Project): string[] =>
  [...libraryCallsOf(project), ...(usesFlows(project) ? ADDS_FLOW : [])].flatMap((method) =>
    project.filesMentioning(`.${method}(`).filter((file) => hasLibraryCall(project, file, method)),
  );
