// The value that is registered under a token, whichever framework keeps it.
import type * as Oxc from 'oxc-parser';
import type { Recipe, Registry } from '../../index/frameworks.js';
import { registrationsOf, spellingOf, type Registration } from '../../index/registrations.js';
import { distinctBy } from '../../keys/collections.js';
import { LIMITS } from '../../limits.js';
import { pathIn } from '../../syntax/node-paths.js';
import { isClass, isFunction, type Node } from '../../syntax/nodes.js';
import { instanceOfClass, scopeInside } from '../entry/entries.js';
import { wiredCall } from '../entry/generic-calls.js';
import { itemsOf } from '../heap/lists.js';
import { readMember } from '../heap/members.js';
import { callValue } from '../interpreter/calls.js';
import { evaluate } from '../interpreter/expressions.js';
import { withType } from '../types/types.js';
import { Cache } from '../values/cache.js';
import { bareCall } from '../values/call.js';
import { rootContext } from '../values/context.js';
import { resolve } from '../values/deferred.js';
import { alternatives, distribute, force } from '../values/force.js';
import type { Scope } from '../values/scope.js';
import { literalOf } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import { ABSENT, choose, freshBoolean, isNullish, NEVER, unknown } from '../values/values.js';
import type { Plain, Unknown, Value } from '../values/values.js';

/** Who asks for a value. */
export interface Request {
  readonly file: string;
  /** What stands for the value where it cannot be worked out. */
  readonly holder: Unknown;
}

export interface Token {
  readonly value: Value;
  /** The name that it is written with. */
  readonly spelling?: string;
}

/** Providers are built when the program starts, whatever asks for them first. */
export const atStart = <T>(tracer: Tracer, action: () => T): T =>
  tracer.at(rootContext({ isObserved: false }, true), action);

function locate(tracer: Tracer, file: string, span: Oxc.Span): { node: Node; scope: Scope } | undefined {
  const module = tracer.loader.load(file);
  const nodePath = 'program' in module ? pathIn(module, span) : undefined;
  return nodePath && { node: nodePath.node, scope: scopeInside(tracer, nodePath) };
}

const EXPRESSIONS = new Cache<Oxc.Span, Value>();

export const valueAt = (tracer: Tracer, file: string, span: Oxc.Span): Value =>
  EXPRESSIONS.get(tracer, span, () =>
    atStart(tracer, () =>
      tracer.lazy(() => {
        const found = locate(tracer, file, span);
        return found ? evaluate(tracer, found.scope, found.node) : ABSENT;
      }),
    ),
  );

/** Equal for equal tokens. `Symbol.for('kv')` and `getRedisToken('kv')` are new values each time, and one token. */
function identityOf(tracer: Tracer, token: Value): unknown {
  const value = force(tracer, token);
  if (value.kind === 'closure') return value.node;
  if (value.kind !== 'unknown') return value.kind === 'choice' ? value : (literalOf(tracer, value) ?? value);
  const inputs = value.from?.flatMap((input) => literalOf(tracer, input) ?? []);
  return inputs && (value.via === 'for' || value.packageName) ? `${value.via}(${inputs.join()})` : value;
}

/** Of several registrations, those in the package that asks are meant. */
export function nearest(tracer: Tracer, all: readonly Registration[], file: string): readonly Registration[] {
  const { loader } = tracer;
  const own = all.filter((other) => loader.packageDirectory(other.file) === loader.packageDirectory(file));
  return own.length > 0 ? own : all;
}

export function registrationsFor(tracer: Tracer, registry: Registry, token: Token): Registration[] {
  const value = force(tracer, token.value);
  const identity = identityOf(tracer, value);
  const names = [token.spelling, value.kind === 'closure' ? value.node.id?.name : identity];
  return [...new Set(names)]
    .flatMap((name) => (typeof name === 'string' ? registrationsOf(tracer.loader, registry, name) : []))
    .filter(
      ({ file, name, token: span }) =>
        (span ? identityOf(tracer, valueAt(tracer, file, span)) : name) === identity,
    );
}

/** Lets the callers of the function that registers a value say what it is, as those of a `forRoot` do. */
function leftToCallers(tracer: Tracer, source: Plain, { holder }: Request): Value {
  const { identities } = tracer;
  for (const routine of identities.suppliersOf(identities.holesIn(source))) tracer.guessedFor.add(routine);
  return holder;
}

/** A factory gets what `inject` lists. Without such a list it gets what its framework gives any function. */
function callFactory(tracer: Tracer, factory: Plain, inject: Value | undefined, request: Request): Value {
  if (factory.kind === 'dictionary') return factory;
  if (factory.kind === 'unknown') return leftToCallers(tracer, factory, request);
  const generic = factory.kind === 'closure' ? wiredCall(tracer, factory, {}) : bareCall(tracer, factory, []);
  const tokens = inject && force(tracer, inject).kind === 'list' ? itemsOf(tracer, inject) : [];
  const args = generic.args.map((parameter, index) => {
    const [token, holder] = [tokens[index]?.value, parameter.value];
    if (!token || holder.kind !== 'unknown') return parameter;
    const place = tokens[index]?.place;
    const written = place && locate(tracer, place.file, place)?.node;
    const asked = { value: token, spelling: written && spellingOf(written) };
    return { ...parameter, value: tracer.lazy(() => injected(tracer, asked, { ...request, holder })) };
  });
  return callValue(tracer, factory, { ...generic, args });
}

const RECIPES: Readonly<Record<string, Recipe>> = {
  useValue: 'value',
  useFactory: 'factory',
  useClass: 'class',
  useExisting: 'alias',
  useToken: 'alias',
};

/** What an object with `useValue`, `useFactory`, `useClass` or `useExisting` gives. */
export function valueOfDescriptor(tracer: Tracer, descriptor: Value, request: Request): Value {
  const isSet = (key: string): boolean =>
    !alternatives(tracer, readMember(tracer, descriptor, key)).every(isNullish);
  const [key, recipe] = Object.entries(RECIPES).find(([name]) => isSet(name)) ?? [];
  if (key === undefined || !recipe) return request.holder;
  const inject = readMember(tracer, descriptor, 'inject');
  return cook(tracer, recipe, readMember(tracer, descriptor, key), request, inject);
}

function cook(tracer: Tracer, recipe: Recipe, source: Value, request: Request, inject?: Value): Value {
  if (recipe === 'value') return source;
  return distribute(tracer, source, (plain) => {
    if (isNullish(plain)) return NEVER;
    if (recipe === 'factory') return callFactory(tracer, plain, inject, request);
    if (plain.kind === 'unknown') return leftToCallers(tracer, plain, request);
    if (recipe === 'alias') return injected(tracer, { value: plain }, request);
    if (plain.kind === 'closure') return instanceOfClass(tracer, plain, request.holder);
    return recipe === 'descriptor' ? valueOfDescriptor(tracer, plain, request) : request.holder;
  });
}

function valueOfType(tracer: Tracer, { file, source }: Registration, { holder }: Request): Value {
  const type = locate(tracer, file, source);
  if (type?.node.type !== 'TSTypeQuery') return withType(tracer, holder, type);
  // `typeof createContext` stands for what that function makes.
  const maker = force(tracer, evaluate(tracer, type.scope, type.node.exprName));
  return maker.kind === 'closure' && isFunction(maker.node)
    ? callFactory(tracer, maker, undefined, { file, holder })
    : holder;
}

export function valueOfRegistration(tracer: Tracer, registration: Registration, request: Request): Value {
  const { file, recipe, source } = registration;
  const compute = (): Value =>
    recipe === 'type'
      ? valueOfType(tracer, registration, request)
      : cook(tracer, recipe, valueAt(tracer, file, source), request);
  return atStart(tracer, () =>
    tracer.attempt(
      LIMITS.stepsOfProvider,
      () => resolve(tracer, compute()),
      () => request.holder,
    ),
  );
}

/** One of several values, of which the source does not say which. */
export const oneOf = (values: readonly Value[], label: string): Value =>
  values.reduce((others, value) =>
    choose(freshBoolean(`the provider of \`${label}\``, { isUncertain: true }), value, others),
  );

/** Nothing, if no registration of a token is seen, or too many. */
export function provided(tracer: Tracer, all: readonly Registration[], request: Request): Value | undefined {
  const registrations = nearest(tracer, all, request.file);
  if (registrations.length === 0 || registrations.length > LIMITS.providers) return undefined;
  const values = registrations.map((registration) => valueOfRegistration(tracer, registration, request));
  return oneOf(
    distinctBy(values, (value) => value),
    request.holder.label,
  );
}

/** A token that is itself the recipe for its value, as the `KEY` of `registerAs` is. */
export const SELF_PROVIDING = 'provider token';

/** What an injector gives for a token. A class that nothing replaces provides itself. */
export function injected(tracer: Tracer, token: Token, request: Request): Value {
  const value = force(tracer, token.value);
  if (value.kind === 'native' && value.label === SELF_PROVIDING)
    return callFactory(tracer, value, undefined, request);
  const registered = [
    ...registrationsFor(tracer, 'injector', token),
    ...registrationsFor(tracer, 'cradle', token),
  ];
  const isOwnClass = value.kind === 'closure' && isClass(value.node);
  // Another module may list the class as it is.
  const listed =
    isOwnClass && registered.length > 0 ? registrationsFor(tracer, 'module', token).slice(0, 1) : [];
  tracer.enter();
  const found = tracer.leave(provided(tracer, [...registered, ...listed], request));
  if (found) return found;
  if (isOwnClass) return instanceOfClass(tracer, value, request.holder);
  // A class of a package is as good as a declared type.
  if (value.kind === 'unknown' && value.packageName && !value.from && /[a-z]$/.test(value.via))
    return Object.assign(request.holder, { typedBy: value.packageName });
  // Its default is no witness, since the provider that is out of sight may override it.
  const { origin, label, parameterOf, loops, isOptional } = request.holder;
  return unknown(origin, label, { parameterOf, loops, isOptional, isFresh: true, isUncertain: true });
}
