// Validation libraries, for the defaults that they give to settings.
import { ownValue } from '../../keys/collections.js';
import { argument } from '../heap/lists.js';
import { PairCache } from '../values/cache.js';
import { Annotation } from '../values/annotation.js';
import type { Call } from '../values/call.js';
import { branch, force, transform } from '../values/force.js';
import { copyInto, readMember, recordOf } from '../heap/members.js';
import { isUndefined } from '../values/nullish.js';
import type { Shape } from '../values/shape.js';
import type { Tracer } from '../values/tracer.js';
import {
  freshBoolean,
  nativeFunction,
  unknown,
  type Native,
  type Plain,
  type Value,
} from '../values/values.js';
import { environment } from './globals.js';
import { library } from './library.js';

interface Rules {
  readonly fields?: Value;
  readonly fallback?: Value;
  /** What the schema lets through. */
  readonly shape?: Shape;
}

const rulesOf = new Annotation<Rules>();

const SHAPES: Readonly<Record<string, Shape>> = {
  string: { kind: 'primitive', name: 'string' },
  array: { kind: 'array' },
};

function withShape(value: Plain, shape: Shape): Plain {
  if (value.kind === 'unknown' && value.origin !== 'environment') value.shapes ??= [shape];
  return value;
}

const PARSED_FIELDS = new PairCache<object, string, Value>();

function parse(tracer: Tracer, { fields, fallback, shape }: Rules, unchecked: Value): Value {
  const input = shape ? transform(tracer, unchecked, (plain) => withShape(plain, shape)) : unchecked;
  const value = fallback
    ? branch(
        tracer,
        isUndefined(tracer, input),
        () => fallback,
        () => input,
      )
    : input;
  if (!fields) return value;
  // Field by field on demand, since a schema of settings has hundreds.
  const member = (name: string): Value =>
    PARSED_FIELDS.get(tracer, member, name, () =>
      tracer.lazy(() =>
        parse(
          tracer,
          rulesOf.get(force(tracer, readMember(tracer, fields, name))) ?? {},
          readMember(tracer, value, name),
        ),
      ),
    );
  return {
    kind: 'native',
    label: 'settings',
    member: (name) => (name === 'then' ? undefined : member(name)),
  };
}

const SETS_DEFAULT = /^(default|catch|prefault)$/;

const GIVES_VALUE = /^(parse|parseAsync|validateSync|cast)$/;

const GIVES_OUTCOME = /^(safeParse|safeParseAsync|validate)$/;

const ADDS_FIELDS = /^(object|strictObject|looseObject|extend|keys|shape)$/;

/** A schema of zod, Joi or Yup. Every method that is not listed narrows it in a way that does not matter here. */
export function schema(tracer: Tracer, rules: Rules = {}): Native {
  const method = (name: string, call: Call): Value => {
    const first = argument(tracer, call, 0);
    if (SETS_DEFAULT.test(name)) return schema(tracer, { ...rules, fallback: first });
    if (GIVES_VALUE.test(name)) return parse(tracer, rules, first);
    if (GIVES_OUTCOME.test(name)) {
      const data = parse(tracer, rules, first);
      return recordOf(tracer, {
        data,
        value: data,
        success: freshBoolean('success'),
        error: unknown('call', 'error', { isFresh: true }),
      });
    }
    const shape = ownValue(SHAPES, name);
    if (shape) return schema(tracer, { ...rules, shape });
    // A transformation may give anything.
    if (name === 'transform' || name === 'or') return schema(tracer, { ...rules, shape: undefined });
    if (!ADDS_FIELDS.test(name)) return self;
    if (!rules.fields) return schema(tracer, { ...rules, fields: first });
    const fields = tracer.dictionary();
    for (const source of [rules.fields, first]) copyInto(tracer, fields, source);
    return schema(tracer, { ...rules, fields });
  };
  const member = (name: string): Value | undefined =>
    /^(z|coerce|default)$/.test(name) ? self : nativeFunction(name, (call) => method(name, call));
  const self: Native = { kind: 'native', label: 'schema', method, member };
  rulesOf.set(self, rules);
  return self;
}

export const t3Env = (tracer: Tracer): Native =>
  library('t3-env', {
    createEnv: (call) =>
      parse(tracer, { fields: readMember(tracer, argument(tracer, call, 0), 'server') }, environment(tracer)),
  });

export function envalid(tracer: Tracer): Native {
  const field = (call: Call): Value =>
    schema(tracer, {
      fallback: call.args.length > 0 ? readMember(tracer, argument(tracer, call, 0), 'default') : undefined,
    });
  return library('envalid', {
    str: field,
    cleanEnv: (call) => parse(tracer, { fields: argument(tracer, call, 1) }, argument(tracer, call, 0)),
  });
}
