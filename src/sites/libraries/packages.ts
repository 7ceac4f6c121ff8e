// What the exports and the types of each package that has to do with Redis stand for.
import { ownValue } from '../../keys/collections.js';
import { FRAMEWORKS, KEYV_REDIS } from '../../redis/frameworks.js';
import { LIBRARY_PACKAGES } from '../../redis/libraries.js';
import { LOCK_PACKAGES, NEST_PACKAGES, QUEUE_PACKAGES } from '../../redis/queues.js';
import { Cache, library, unknown, type Native, type Unknown, type Value } from '../../trace/index.js';
import { clientPackage } from '../clients/client-packages.js';
import { dialectOf } from '../clients/receivers.js';
import { handedInProducer } from '../queues/flows.js';
import { lockPackage, redlock } from '../queues/locks.js';
import { nestPackage } from '../queues/nest-queues.js';
import { queuePackage } from '../queues/queues.js';
import type { Recorder } from '../record/recorder.js';
import { dialectBroughtBy, frameworkClient } from './frameworks.js';
import { libraryExports, typedByLibrary } from './library-packages.js';

const PACKAGES = new Cache<string, Native | undefined>();

/** The constructors of the client library that a package is, or passes on. */
function constructorsOf(recorder: Recorder, name: string, file: string): Native | undefined {
  const { tracer, project } = recorder;
  const dialect =
    name === '@keyv/redis'
      ? dialectBroughtBy(project, name, KEYV_REDIS, file)
      : dialectOf(project, name, file);
  return (
    dialect &&
    PACKAGES.get(tracer, `${dialect.library} ${dialect.version ?? ''}`, () =>
      clientPackage(recorder, dialect),
    )
  );
}

/** A package's ready-made clients and its constructors. Its other exports are unknown. */
function frameworkPackage(recorder: Recorder, name: string, subpath: string, file: string): Native {
  const member = (key: string): Value | undefined => {
    const id = `${subpath}#${key}`;
    return ownValue(FRAMEWORKS, name)?.exports?.includes(id)
      ? PACKAGES.get(recorder.tracer, `${name} ${id} ${file}`, () =>
          frameworkClient(recorder, name, unknown('input', 'redis'), file),
        )
      : constructorsOf(recorder, name, file)?.member?.(key);
  };
  return library(name, {}, { member });
}

function exportsFor(recorder: Recorder, name: string, subpath: string, file: string): Native | undefined {
  const isFramework = ownValue(FRAMEWORKS, name)?.exports?.some((id) => id.startsWith(`${subpath}#`));
  const own =
    isFramework || name === '@keyv/redis' ? frameworkPackage(recorder, name, subpath, file) : undefined;
  const sender = [`${name}/${subpath}`, name].find((one) => LIBRARY_PACKAGES.includes(one));
  if (sender !== undefined) return libraryExports(recorder, sender, file, own);
  const [queue, nest] = [ownValue(QUEUE_PACKAGES, name), ownValue(NEST_PACKAGES, name)];
  if (queue) return queuePackage(recorder, queue);
  if (nest) return nestPackage(recorder, nest);
  return LOCK_PACKAGES.has(name) ? lockPackage(recorder) : (own ?? constructorsOf(recorder, name, file));
}

export const packageExports = (
  recorder: Recorder,
  name: string,
  subpath: string,
  file: string,
): Value | undefined =>
  PACKAGES.get(recorder.tracer, `${name}/${subpath} in ${file}`, () =>
    exportsFor(recorder, name, subpath, file),
  );

/** The value for a type that a package other than a client library exports. */
export function typedByPackage(
  recorder: Recorder,
  name: string,
  typeNames: readonly string[],
  holder: Unknown,
  file: string,
): Value | undefined {
  if (ownValue(FRAMEWORKS, name)?.types?.some((type) => typeNames.includes(type)))
    return frameworkClient(recorder, name, holder, file);
  if (LIBRARY_PACKAGES.includes(name)) return typedByLibrary(recorder, name, typeNames, holder, file);
  if (LOCK_PACKAGES.has(name) && typeNames.some((type) => /^(default|Redlock)$/.test(type)))
    return redlock(recorder, () => undefined);
  const isProducer = ownValue(QUEUE_PACKAGES, name) !== undefined && typeNames.includes('FlowProducer');
  return isProducer ? handedInProducer(recorder, holder) : undefined;
}
