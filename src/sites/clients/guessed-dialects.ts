import { CLIENT_PACKAGES, takesOptionsFirst, type Dialect } from '../../redis/dialects.js';
import { commandOf } from '../../redis/methods.js';
import { alternatives, peek, type Call } from '../../trace/index.js';
import { mayStartWithOptions } from '../arguments/requests.js';
import type { Handle } from '../record/handle.js';
import type { Recorder } from '../record/recorder.js';
import { dialectOf } from './receivers.js';

/** The libraries that fit how a receiver's methods are spelled and called, and that the package depends on. */
export function dialectsFor(
  { project, tracer }: Recorder,
  method: string,
  others: Iterable<string>,
  call: Call,
): Handle['dialects'] {
  const { file } = call.place;
  const isCamelCase = (name: string): boolean => {
    const command = commandOf(name);
    return command !== undefined && !name.startsWith(command) && name !== name.toUpperCase();
  };
  const isLowerCase = (name: string): boolean =>
    /^(m[gs]et|[hzslrxp][a-z]{3,}|evalsha|pipeline|defineCommand|scanStream)$/.test(name) &&
    !/^(scan|rename|select|persist|publish|subscribe|ping|sort|script)$/.test(name);
  const listed = Object.keys(CLIENT_PACKAGES)
    .filter((name) => project.dependsOn(name, file))
    .flatMap((name) => dialectOf(project, name, file) ?? []);
  const names = [...others];
  const isList = ({ value }: Call['args'][number]): boolean =>
    alternatives(tracer, value).every(({ kind }) => kind === 'list');
  // Only GLIDE takes a function's keys and its arguments as two lists.
  if (method.startsWith('fcall') && call.args.length === 3 && call.args.slice(1).every(isList))
    return [{ library: 'glide' }];
  const hasOptions =
    names.some(isCamelCase) &&
    listed.some(takesOptionsFirst) &&
    mayStartWithOptions(tracer, commandOf(method) ?? '', call);
  const [first, second] = call.args.map(({ value }) => peek(value).kind);
  const isEval = method.startsWith('eval');
  const isOwnTyped =
    isCamelCase(method) ||
    hasOptions ||
    (isEval && second === 'dictionary') ||
    (method === 'sendCommand' && first === 'list');
  const isOwnWire =
    !isOwnTyped &&
    (isLowerCase(method) ||
      isEval ||
      (/^(del|unlink|exists|touch|watch)$/.test(method) && second !== undefined));
  const isTyped = isOwnTyped || (!isOwnWire && names.some(isCamelCase) && !names.some(isLowerCase));
  const isWire = isOwnWire || (!isTyped && names.some(isLowerCase) && !names.some(isCamelCase));
  const isModern = ({ library, version = '' }: Dialect): boolean =>
    library === 'node-redis' && !/^[0-3]\./.test(version) && version !== '';
  const fits = (dialect: Dialect): boolean => (isTyped ? isModern(dialect) : !isWire || !isModern(dialect));
  const [
    likeliest = isTyped ? { library: 'node-redis', version: '4.0.0' } : { library: 'ioredis' },
    ...rest
  ] = listed.filter(fits);
  return [likeliest, ...rest];
}
