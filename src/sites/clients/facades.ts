// An application's own store often borrows the names of Redis commands. These are the signs of one.
import { namesCache } from '../../guesses/receivers.js';
import { isTestFile } from '../../index/callers.js';
import type { Project } from '../../project/project.js';
import { peek, type Call } from '../../trace/index.js';
import type { SourceModule } from '../../syntax/loader.js';
import { nameOfDefinition, ownerOf } from '../../syntax/naming.js';
import { outlineOf, type Routine } from '../../syntax/outline.js';
import { evidenceOfName, isKeyless, methodsByReceiver } from '../discovery/receiver-evidence.js';
import type { Recorder } from '../record/recorder.js';
import type { Use } from './evidence.js';
import { query } from '../../syntax/queries.js';

/** A client has a few methods that are no command, such as `duplicate`, and a project may patch in some more. */
const MAX_FOREIGN_METHODS = 3;

const TAKES_ONLY_KEYS = /^(del|unlink|exists|touch|mget)$/;

function hasForeignMethods({ definitions }: Recorder, module: SourceModule, receiver: string): boolean {
  const methods = [...(methodsByReceiver(module).get(receiver) ?? [])].filter((name) => !isKeyless(name));
  const foreign = methods.filter(
    (name) => !evidenceOfName(name) && definitions.all('script', name).length === 0,
  );
  return foreign.length > Math.max(MAX_FOREIGN_METHODS, methods.length / 2);
}

/** As in `store.del(key, { scope })`. */
const takesOptions = (method: string, { args }: Call): boolean =>
  TAKES_ONLY_KEYS.test(method) && args.slice(1).some(({ value }) => peek(value).kind === 'dictionary');

function isMethodOfCache(routine: Routine, method: string): boolean {
  const owner = nameOfDefinition(routine.nodePath) === method ? ownerOf(routine) : undefined;
  if (!owner || owner.kind === 'prototype') return false;
  return namesCache((owner.kind === 'object' ? owner.name : nameOfDefinition(owner.routine.nodePath)) ?? '');
}

const MAY_DEFINE_CACHE = /\bclass\s+\w*Cache|[cC]ache\b[^=;(){}]*=\s*\{/;

/** The files that write a method of this name for a class or an object that is called a cache. */
const cachesWith = query('caches with', (project: Project, method: string): string[] =>
  project.filesMatching(MAY_DEFINE_CACHE).filter((file) => {
    const module =
      project.mentions(file, method) && !isTestFile(project, file) ? project.load(file) : undefined;
    return (
      module && 'program' in module && outlineOf(module).routines.some((own) => isMethodOfCache(own, method))
    );
  }),
);

const isOwnCache = ({ recorder, module, name, method }: Use): boolean =>
  TAKES_ONLY_KEYS.test(method) &&
  namesCache(name) &&
  cachesWith(recorder.project, method).some((file) => file !== module.file);

/** Whether an untraced receiver may be a facade. In a test it mostly is the thing under test, or a mock. */
export const mayBeFacade = (use: Use): boolean =>
  isTestFile(use.recorder.project, use.module.file) ||
  takesOptions(use.method, use.call) ||
  isOwnCache(use) ||
  hasForeignMethods(use.recorder, use.module, use.name);
