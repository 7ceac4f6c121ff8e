// A module that imports an object or a list may change it. Whether that module has run by now is not known.
import { importerWrites, type ImporterWrite, type ImporterWrites } from '../../index/importer-writes.js';
import { LIMITS } from '../../limits.js';
import type { SourceModule } from '../../syntax/loader.js';
import { nameOfDefinition } from '../../syntax/naming.js';
import { pathIn } from '../../syntax/node-paths.js';
import { nameOf } from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import { evaluate } from '../interpreter/expressions.js';
import { scopeOfModule } from '../interpreter/modules.js';
import { rootContext } from '../values/context.js';
import { alternatives } from '../values/force.js';
import type { Tracer } from '../values/tracer.js';
import { choose, entryOf, unseen, type Dictionary, type Value } from '../values/values.js';
import { hasWrittenLast } from './earlier-state.js';
import { scopeAround } from './outer-scopes.js';
import { addUnseen } from './unseen-additions.js';

const REASON = 'another module writes to it';

const atAnyTime = <T>(tracer: Tracer, action: () => T): T =>
  tracer.at(rootContext({ isObserved: false }, true), action);

function assignedValue(
  tracer: Tracer,
  { routine, node, kind }: ImporterWrite,
  name: string,
  before?: Value,
): Value {
  const giveUp = (): Value => unseen(name, REASON);
  if (kind !== 'assign' || node.type !== 'AssignmentExpression') return giveUp();
  const { module } = routine;
  const work = (): Value => {
    // Loading the module would make its writes for certain.
    const scope = scopeAround(tracer, routine, pathIn(module, node), (outer) =>
      outer === module.program ? scopeOfModule(tracer, module) : undefined,
    );
    return evaluate(tracer, scope, node.right);
  };
  return tracer.lazyCall(() => tracer.attempt(LIMITS.stepsOfWriters, work, giveUp), true, before);
}

/** So that a loop over an object meets the properties that only an importer sets. */
function addProperty(tracer: Tracer, object: Dictionary, write: ImporterWrite): void {
  const key = nameOf(write.target);
  if (key === undefined || object.builtBy || object.entries.some((entry) => entry.key === key)) return;
  const when = [{ test: hasWrittenLast(tracer, key), holds: true }];
  object.entries.push(entryOf(key, assignedValue(tracer, write, key), { when, iterations: [] }));
}

function withAdditions(
  tracer: Tracer,
  { assignments, hasAdditions }: ImporterWrites,
  name: string,
  container: Value,
): Value {
  const add = (): Value => {
    for (const plain of alternatives(tracer, container)) {
      if (hasAdditions) addUnseen(tracer, plain, name, REASON);
      if (plain.kind !== 'dictionary') continue;
      for (const write of assignments) addProperty(tracer, plain, write);
    }
    return container;
  };
  return hasAdditions || assignments.length > 0 ? tracer.lazy(add, container) : container;
}

/** What a variable at the top of a module holds, with all that importers may have added to it. */
export function variableAfterImporters(
  tracer: Tracer,
  { file }: SourceModule,
  name: string,
  value: Value,
): Value {
  const writes = importerWrites(tracer.loader, 'variable', name, (exporter) => exporter === file);
  return writes ? atAnyTime(tracer, () => withAdditions(tracer, writes, name, value)) : value;
}

/** Whether a file may export an object, or for an instance another of its class. */
function mayExport({ loader }: Tracer, file: string, { module, builtBy }: Dictionary): boolean {
  if (file === (builtBy?.scope.module ?? module)?.file) return true;
  const type = builtBy && outlineOf(builtBy.scope.module).routineOf.get(builtBy.node);
  const name = type && nameOfDefinition(type.nodePath);
  return name !== undefined && loader.mentions(file, `new ${name}(`);
}

export const importerWritesTo = (
  tracer: Tracer,
  object: Dictionary,
  name: string,
): ImporterWrites | undefined =>
  importerWrites(tracer.loader, 'member', name, (exporter) => mayExport(tracer, exporter, object));

export const memberAfterImporters = (
  tracer: Tracer,
  { assignments, hasAdditions }: ImporterWrites,
  name: string,
  initial: Value,
): Value =>
  atAnyTime(tracer, () =>
    assignments.reduce(
      (before, write) =>
        choose(hasWrittenLast(tracer, name), assignedValue(tracer, write, name, before), before),
      withAdditions(tracer, { assignments: [], hasAdditions }, name, initial),
    ),
  );
