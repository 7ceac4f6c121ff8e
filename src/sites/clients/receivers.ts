// Clients that are not seen being built: those that are declared by a type or in the configuration.
import { ownValue } from '../../keys/collections.js';
import { isNodeName, namesListOfNodes } from '../../guesses/receivers.js';
import {
  BATCH_TYPE,
  CLIENT_PACKAGES,
  CLIENT_TYPE,
  isIoredis,
  prefixOption,
  releaseOf,
} from '../../redis/dialects.js';
import type { Dialect, Library } from '../../redis/dialects.js';
import { versionInUse } from '../../project/deno.js';
import type { Project } from '../../project/project.js';
import { outlineOf } from '../../syntax/outline.js';
import type { Unknown, Value } from '../../trace/index.js';
import { assumedPrefix, KEY_PREFIX } from './unseen-provider.js';
import { clientValue } from './clients.js';
import type { Handle } from '../record/handle.js';
import type { Client } from '../model.js';
import { isWithinReach } from '../discovery/reach.js';
import type { Recorder } from '../record/recorder.js';
import { query } from '../../syntax/queries.js';

export function dialectOf(project: Project, packageName: string, file: string): Dialect | undefined {
  const library = ownValue(CLIENT_PACKAGES, packageName);
  return library && { library, version: releaseOf(packageName, versionInUse(project, packageName, file)) };
}

/** The members that lead to a value, innermost first. */
const membersTo = ({ owner }: Unknown): string[] => (owner ? [owner.via, ...membersTo(owner)] : []);

/** node-redis keeps the client of each node in `cluster.masters[i].client`. */
const isClientOfNode = (holder: Unknown): boolean =>
  holder.via === 'client' && membersTo(holder).some((name) => /^(masters|replicas|slots)$/.test(name));

export function injected(
  project: Project,
  holder: Unknown,
  file: string,
  dialects: Handle['dialects'],
  client: Pick<Client, 'mode' | 'evidence'> & Partial<Client>,
): Handle {
  const mode = client.mode !== 'cluster' && isClientOfNode(holder) ? 'node' : client.mode;
  const place = { file, start: 0, end: 0 };
  const takesPrefix = mode !== 'node' && prefixOption(dialects[0]) === KEY_PREFIX;
  const value = takesPrefix ? assumedPrefix(project, file) : undefined;
  return {
    client: {
      id: `${file} ${holder.label}`,
      place,
      ...(dialects.length === 1 ? dialects[0] : {}),
      ...client,
      mode,
    },
    dialects,
    prefix: value && { value, option: KEY_PREFIX },
    builtThrough: [],
    holder,
    mayBeNode: mode !== 'cluster' && (isNodeName(holder.label) || membersTo(holder).some(namesListOfNodes)),
  };
}

const callsCreateCluster = query('creates cluster', (project: Project, file: string): boolean => {
  const module = project.load(file);
  return 'program' in module && outlineOf(module).calls.some(({ name }) => name === 'createCluster');
});

const buildsCluster = (project: Project, file: string): boolean =>
  project
    .filesMentioning('createCluster')
    .some((other) => isWithinReach(project, file, other) && callsCreateCluster(project, other));

export function typedClient(
  recorder: Recorder,
  dialect: Dialect,
  typeNames: readonly string[],
  holder: Unknown,
  file: string,
): Value | undefined {
  const name =
    typeNames.find((candidate) => candidate.includes('Cluster')) ??
    typeNames.find((candidate) => CLIENT_TYPE.test(candidate) || BATCH_TYPE.test(candidate));
  if (name === undefined || !(CLIENT_TYPE.test(name) || BATCH_TYPE.test(name))) return undefined;
  // Code that is typed for a standalone client is often given a cluster client all the same.
  const mode = name.includes('Cluster')
    ? 'cluster'
    : isIoredis(dialect) || name === 'BaseClient' || buildsCluster(recorder.project, file)
      ? 'unknown'
      : 'standalone';
  const own =
    dialect.library === 'node-redis' && name.endsWith('Type')
      ? { ...dialect, version: dialect.version ?? '4.0.0' }
      : dialect;
  const handle = injected(recorder.project, holder, file, [own], {
    mode,
    evidence: `\`${holder.label}\` is declared as \`${name}\` of ${dialect.library}`,
  });
  return clientValue(recorder, { ...handle, isBatch: BATCH_TYPE.test(name) });
}

export function configuredClient(recorder: Recorder, library: Library, holder: Unknown, file: string): Value {
  const packageName = Object.keys(CLIENT_PACKAGES).find((name) => CLIENT_PACKAGES[name] === library) ?? '';
  const { version } = dialectOf(recorder.project, packageName, file) ?? {};
  const dialect = { library, version: library === 'node-redis' ? (version ?? '4.0.0') : version };
  return clientValue(
    recorder,
    injected(recorder.project, holder, file, [dialect], {
      mode: 'cluster',
      evidence: `\`${holder.label}\` is listed under \`clients\``,
    }),
  );
}
