// The connections that the configuration keeps off the cluster, by name or for being standalone.
import { lineage } from '../../keys/holes.js';
import type { Place } from '../../keys/pattern.js';
import type { Project } from '../../project/project.js';
import { nameOfDefinition } from '../../syntax/naming.js';
import { ancestorsOf, pathIn } from '../../syntax/node-paths.js';
import { isFunction, nodesIn, type Node } from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import { alternatives, Cache, evaluate, scopeAt, type Value } from '../../trace/index.js';
import { isTestCode } from '../discovery/test-code.js';
import type { Client } from '../model.js';
import type { Handle } from '../record/handle.js';
import type { Recorder } from '../record/recorder.js';
import { query } from '../../syntax/queries.js';

const listedIn = ({ configuration }: Project): readonly string[] => configuration.singleNodeClients ?? [];

/** Whether an entry names an expression. `CACHE_URL` and `process.env.CACHE_URL` are one entry. */
const isListed = (project: Project, expression: string): boolean =>
  listedIn(project)
    .map((entry) => entry.replace(/^(this|process\.env)\.|\(\)$/g, ''))
    .some((entry) => `.${expression.replaceAll('?.', '.')}`.endsWith(`.${entry}`));

/** Whether an address, or the options that hold one, come from a listed setting. */
export const hasListedAddress = ({ project, tracer }: Recorder, values: readonly Value[]): boolean =>
  listedIn(project).length > 0 &&
  values
    .flatMap((value) => tracer.identities.holesIn(value))
    .flatMap((hole) => [...lineage(hole)])
    .some(({ label }) => isListed(project, label));

/** The variable or field that a call's result goes to, and the function that makes the call. */
function namesAround(project: Project, call: Place): string[] {
  const module = project.load(call.file);
  if ('problem' in module) return [];
  const start = pathIn(module, call);
  const paths = [start, ...ancestorsOf(start)];
  const end = paths.findIndex(({ node }) => isFunction(node));
  return paths.slice(0, end < 0 ? undefined : end + 1).flatMap((path) => nameOfDefinition(path) ?? []);
}

/** `builtThrough` is the construction, and the calls of the factories around it. */
export const isBuiltForOneNode = (
  recorder: Recorder,
  builtThrough: readonly Place[],
  args: readonly Value[],
): boolean =>
  listedIn(recorder.project).length > 0 &&
  (builtThrough
    .flatMap((call) => namesAround(recorder.project, call))
    .some((name) => isListed(recorder.project, name)) ||
    hasListedAddress(recorder, args));

const namesCluster = (node: Node): boolean =>
  (node.type === 'Identifier' && node.name.includes('Cluster')) ||
  (node.type === 'Literal' && node.value === 'cluster');

/** Whether any code that deals with Redis could make a cluster client, as far as its names show. */
const mayBuildCluster = query('may build a cluster client', (project: Project): boolean =>
  project
    .filesMentioning('luster')
    .filter(
      (file) => ['edis', 'alkey'].some((word) => project.mentions(file, word)) && !isTestCode(project, file),
    )
    .map((file) => project.load(file))
    .some((module) => 'problem' in module || nodesIn(module.program).some(namesCluster)),
);

const STORED = new Cache<string, Value[]>();

/** What the code around globals assigns to a property of some name. */
function assignedTo({ project, tracer }: Recorder, name: string): Value[] {
  const assignments = project
    .filesMentioning('global')
    .filter((file) => project.mentions(file, `.${name}`) && !isTestCode(project, file))
    .map((file) => project.load(file))
    .flatMap((module) => ('problem' in module ? [] : (outlineOf(module).writes.get(`.${name}`) ?? [])));
  const aside = { ...tracer.context, path: [], frame: { ...tracer.context.frame, isObserved: false } };
  return assignments.flatMap(({ routine, node }) =>
    node.type === 'AssignmentExpression'
      ? tracer.at(aside, () =>
          alternatives(
            tracer,
            evaluate(tracer, scopeAt(tracer, routine, pathIn(routine.module, node)), node.right),
          ),
        )
      : [],
  );
}

/** The clients that a global may hold, which are those that the project puts there. None, if one is not known. */
function storedIn(
  recorder: Recorder,
  { holder }: Handle,
  handleOf: (value: Value) => Handle | undefined,
): Client[] {
  if (!holder?.isAmbient || !holder.owner) return [];
  const stored = STORED.get(recorder.tracer, holder.via, () => assignedTo(recorder, holder.via))
    .flatMap((value) => handleOf(value) ?? [])
    .filter((own) => !own.holder?.isAmbient)
    .map(({ client }) => client);
  return stored.every(({ isBuilt }) => isBuilt) ? stored : [];
}

/** A client that is handed in, with what is known of the connection behind it. */
export function withPlacement(
  recorder: Recorder,
  handle: Handle,
  handleOf: (value: Value) => Handle | undefined,
): Handle {
  const { project } = recorder;
  const { standaloneClients } = project.configuration;
  const { client, holder } = handle;
  if (!holder || (standaloneClients === 'check' && listedIn(project).length === 0)) return handle;
  const stored = storedIn(recorder, handle, handleOf);
  if (isListed(project, holder.label) || (stored.length > 0 && stored.every((own) => own.isSingleNode)))
    return { ...handle, client: { ...client, isSingleNode: true } };
  if (standaloneClients === 'check' || client.mode !== 'unknown') return handle;
  // The users of a package, and the packages that it uses, may build what the project does not.
  const isOwn =
    !project.isPublished(client.place.file) && holder.packageName === undefined && holder.origin !== 'unseen';
  const isStandalone =
    stored.length > 0
      ? stored.every(({ mode }) => mode === 'standalone')
      : isOwn && !mayBuildCluster(project);
  return isStandalone ? { ...handle, client: { ...client, mode: 'standalone' } } : handle;
}
