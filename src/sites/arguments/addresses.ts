import { isAddressName } from '../../guesses/arguments.js';
import { constantText, type Place } from '../../keys/pattern.js';
import {
  ABSENT,
  constant,
  patternsOf,
  recordOf,
  typeOfShapes,
  type Plain,
  type Tracer,
  type Unknown,
  type Value,
} from '../../trace/index.js';

/** Whether an untraced argument is a URL, a host or a port, and no object of options: by origin, type, then name. */
export function mayBeAddress({ origin, shapes, label }: Unknown): boolean {
  if (origin === 'environment' || origin === 'number') return true;
  const type = typeOfShapes(shapes);
  return type === undefined ? isAddressName(label) : type === 'string' || type === 'number';
}

/** ioredis takes the query of a URL for options. Of those, only the prefix bears on keys. */
export function optionsInUrl(tracer: Tracer, url: Plain, place: Place): Value {
  const [spelling, other] =
    url.kind === 'text' || url.kind === 'constant' ? patternsOf(tracer, url, place) : [];
  const end = spelling && !other ? (constantText(spelling.pattern.slice(-1)) ?? '') : '';
  const prefix = new URLSearchParams(/[?&].*/.exec(end)?.[0]).get('keyPrefix');
  return prefix ? recordOf(tracer, { keyPrefix: constant(prefix, place) }) : ABSENT;
}
