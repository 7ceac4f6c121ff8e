// Finds the calls that may go to a routine. Running them shows which really do.
// A function is followed by binding, through variables, imports and exports. A member is found by its name too,
// since the object that has it may get anywhere.
import path from 'node:path';
import type * as Oxc from 'oxc-parser';
import { LIMITS } from '../limits.js';
import { exportsOf } from '../syntax/declarations.js';
import type { ModuleLoader, SourceModule } from '../syntax/loader.js';
import { holderOf, nameOfDefinition, ownerOf } from '../syntax/naming.js';
import { bindingAt, pathIn } from '../syntax/node-paths.js';
import { isClass, perNode, unwrap } from '../syntax/nodes.js';
import { isCollection, outlineOf, type CallSite, type Routine } from '../syntax/outline.js';
import { memberInTypings } from '../syntax/typings.js';
import { CALLS_COMPUTED_MEMBER, PASSES_IMPORTS_ON, TAKES_WHOLE_MODULE } from './candidates.js';
import { importersOf, loadersOf, mayListFolderOf, mayMatch, usersOfMember } from './candidates.js';
import { definitionAt, isName, type Location, type Steps } from './flows.js';
import { ANY_FILE, importFlowsOf } from './references.js';
import { leadsTowards, NO_TRAIL, trailIn, type Subject, type Trail } from './trails.js';
import { query } from '../syntax/queries.js';

const TEST_PATH =
  /(^|[\\/])(tests?|__tests__|__mocks__|specs?|e2e)[\\/]|(^|[\\/._-])(tests?|spec|(server|client|e2e)test)([.-]?([hH]elper|[uU]til)s?)?\.[cm]?[jt]sx?$/;

export const isTestFile = (loader: ModuleLoader, file: string): boolean =>
  TEST_PATH.test(file.slice(loader.packageDirectory(file).length));

function subjectOf(routine: Routine): Subject {
  if (isClass(routine.node)) return 'class';
  return (ownerOf(routine)?.kind ?? 'object') === 'object' ? 'function' : 'method';
}

function ownTrail(routine: Routine): Trail {
  const starts: Location[] = routine.parent ? [{ holder: definitionAt(routine.node), steps: [] }] : [];
  // Compilers define a method in ways of their own, which only `nameOfDefinition` knows.
  const name = ownerOf(routine) && nameOfDefinition(routine.nodePath);
  if (subjectOf(routine) !== 'method' || name === undefined)
    return trailIn(routine.module, starts, subjectOf(routine));
  const trail = trailIn(
    routine.module,
    [...starts, { holder: { kind: 'member', name }, steps: [] }],
    'method',
  );
  return { ...trail, members: [...new Set([name, ...trail.members])] };
}

function isPrivateMember(loader: ModuleLoader, { module, nodePath }: Routine, name: string): boolean {
  const members = [holderOf(nodePath)?.node, memberInTypings(loader, module, name)?.member];
  return (
    name.startsWith('#') ||
    members.some((member) => member && 'accessibility' in member && member.accessibility === 'private')
  );
}

/** Whether only a routine's own class or file can call it. */
export function isPrivate(loader: ModuleLoader, routine: Routine): boolean {
  if (ownerOf(routine)) return isPrivateMember(loader, routine, nameOfDefinition(routine.nodePath) ?? '');
  const { exports, members } = ownTrail(routine);
  return exports.length + members.length === 0;
}

export const isDefaultExport = (routine: Routine): boolean =>
  ownTrail(routine).exports.some(([first = 'default', second]) => first === 'default' && !second);

/** A file to look at, and what to look for there. */
type Lead = { readonly file: string } & (
  { readonly member: string } | { readonly exporter: string; readonly steps: Steps }
);

function mayLoad(loader: ModuleLoader, importer: string, specifier: string, file: string): boolean {
  const [known = '', computed] = specifier.split(ANY_FILE);
  if (computed !== undefined && known === '') return mayListFolderOf(loader, importer, file);
  if (computed !== undefined)
    return known.startsWith('.') && file.startsWith(path.join(path.dirname(importer), known));
  const target = loader.resolve(specifier, importer);
  return target.kind === 'file' && target.file === file;
}

/** Where an export comes into a file. An import that leads nowhere may mean it, if it has the export's name. */
function importsOf(loader: ModuleLoader, module: SourceModule, exporter: string, steps: Steps): Location[] {
  const source = loader.load(exporter);
  const isCommonJs = 'program' in source && !exportsOf(source.program).isEsm;
  return [steps, ...(isCommonJs ? [['default', ...steps]] : [])].flatMap((way) =>
    [...importFlowsOf(module)].flatMap(([specifier, flows]): Location[] => {
      const used = flows.filter((flow) => leadsTowards(flow, way));
      if (used.length === 0) return [];
      const isNamed = way[0] !== 'default' && used.some(({ read }) => read.length > 0 && read[0] === way[0]);
      const isMeant =
        mayLoad(loader, module.file, specifier, exporter) ||
        (isNamed && loader.resolve(specifier, module.file).kind === 'missing');
      return isMeant ? [{ holder: { kind: 'import', specifier }, steps: way }] : [];
    }),
  );
}

const LOST: Trail = { ...NO_TRAIL, isPassedOn: true };

const trailOf = query('trail', (loader: ModuleLoader, lead: Lead, subject: Subject): Trail => {
  const module = loader.load(lead.file);
  if ('problem' in module) return LOST;
  const starts: Location[] =
    'member' in lead
      ? [{ holder: { kind: 'member', name: lead.member }, steps: [] }]
      : importsOf(loader, module, lead.exporter, lead.steps);
  const trail = trailIn(module, starts, subject);
  // One value for all, so that an edit to a file that has nothing to do with the routine changes no answer.
  return JSON.stringify(trail) === JSON.stringify(NO_TRAIL) ? NO_TRAIL : trail;
});

interface Search {
  readonly inTests?: boolean;
  readonly isWanted?: (file: string) => boolean;
  /** Also follows the objects and modules that hold the routine, to see whether they are passed on. */
  readonly isThorough?: boolean;
}

function leadsOfExport(
  loader: ModuleLoader,
  file: string,
  steps: Steps,
  subject: Subject,
  search: Search,
): Lead[] {
  const isMember = steps.length > 1 && isName(steps.at(-1));
  if (isMember && !search.isThorough) return [];
  const name = isName(steps[0]) ? steps[0] : undefined;
  const alsoIf = search.isThorough
    ? `${PASSES_IMPORTS_ON.source}|${TAKES_WHOLE_MODULE.source}`
    : PASSES_IMPORTS_ON.source;
  // A method is found by its name wherever that is written.
  const mayAdd = (other: string): boolean =>
    subject !== 'method' ||
    !isMember ||
    [CALLS_COMPUTED_MEMBER, PASSES_IMPORTS_ON].some((pattern) => mayMatch(loader, other, pattern));
  const files = [...importersOf(loader, file, name, alsoIf), ...loadersOf(loader, file)];
  return files.filter(mayAdd).map((other) => ({ file: other, exporter: file, steps }));
}

/** What each file does with a routine. A file is parsed only when its turn comes. */
function* trailsOf(loader: ModuleLoader, routine: Routine, search: Search): Generator<[string, Trail]> {
  const [home, subject] = [routine.module.file, subjectOf(routine)];
  const ownName = nameOfDefinition(routine.nodePath);
  const isHidden = ownerOf(routine) !== undefined && isPrivate(loader, routine);
  const leads = new Map<string, Lead>();
  const names = new Set<string>();
  const follow = (file: string, { exports, members, isPassedOn }: Trail): void => {
    const found = exports.flatMap((steps) =>
      isHidden ? [] : leadsOfExport(loader, file, steps, subject, search),
    );
    // What is passed on mostly keeps its name.
    for (const member of isPassedOn && ownName !== undefined ? [...members, ownName] : members) {
      if (names.has(member) || (isHidden && member === ownName)) continue;
      names.add(member);
      found.push(
        ...[file, ...usersOfMember(loader, routine, member)].map((other) => ({ file: other, member })),
      );
    }
    for (const lead of found) leads.set(JSON.stringify(lead), lead);
  };
  const own = ownTrail(routine);
  yield [home, own];
  follow(home, own);
  const searched = new Set<string>();
  for (const lead of leads.values()) {
    const { file } = lead;
    if (!search.inTests && isTestFile(loader, file) && !isTestFile(loader, home)) continue;
    if (search.isWanted?.(file) === false && !mayMatch(loader, file, PASSES_IMPORTS_ON)) continue;
    if (searched.add(file).size > LIMITS.callerFiles || names.size > LIMITS.namesOfFunction) {
      yield [file, LOST];
      return;
    }
    const trail = trailOf(loader, lead, subject);
    yield [file, trail];
    follow(file, trail);
  }
}

const spanId = ({ start, end }: Oxc.Span): string => `${start} ${end}`;

/** `f.call(…)` is listed twice, as a call of `call` and then as one of `f`. */
const sitesBySpan = perNode(
  (module: SourceModule) => new Map(outlineOf(module).calls.map((site) => [spanId(site.node), site])),
);

function sitesOf(loader: ModuleLoader, file: string, calls: readonly Oxc.Span[]): CallSite[] {
  const module = calls.length > 0 ? loader.load(file) : undefined;
  if (!module || 'problem' in module) return [];
  return calls
    .toSorted((a, b) => a.start - b.start)
    .flatMap((span) => sitesBySpan(module).get(spanId(span)) ?? [])
    .filter(({ receiver = '' }) => !isCollection(module, receiver));
}

/** The calls of a routine outside tests, or those in tests. */
export function* eachCaller(
  loader: ModuleLoader,
  routine: Routine,
  search: Search = {},
): Generator<CallSite> {
  const seen = new Set<CallSite>();
  const isOwnTest = isTestFile(loader, routine.module.file);
  for (const [file, trail] of trailsOf(loader, routine, search)) {
    const isInTests = !isOwnTest && isTestFile(loader, file);
    if (isInTests !== (search.inTests ?? false) || search.isWanted?.(file) === false) continue;
    for (const site of sitesOf(loader, file, trail.calls)) {
      if (site.routine === routine || seen.has(site)) continue;
      seen.add(site);
      yield site;
    }
  }
}

const asHandover = perNode((site: CallSite): CallSite => ({ ...site, isHandover: true }));

/** Whether a call may go to a function of the project, as far as its own file shows. */
function staysInProject(
  loader: ModuleLoader,
  { routine: { module }, node, name, receiver }: CallSite,
): boolean {
  const callee = 'callee' in node ? unwrap(node.callee) : undefined;
  if (callee?.type === 'MemberExpression' && unwrap(callee.object).type !== 'Identifier')
    return receiver === '';
  const declaration = bindingAt(pathIn(module, node), receiver ?? name)?.declaration;
  if (declaration?.type === 'import')
    return loader.resolve(declaration.specifier, module.file).kind === 'file';
  return receiver === undefined && declaration !== undefined && declaration.type !== 'given';
}

/** The calls that hand a routine to a function of the project, which may call it in turn. */
export function* eachHandover(loader: ModuleLoader, routine: Routine): Generator<CallSite> {
  for (const [file, { handovers }] of trailsOf(loader, routine, {}))
    for (const site of sitesOf(loader, file, handovers))
      if (staysInProject(loader, site)) yield asHandover(site);
}

/** Every call that gets a routine as an argument, with `map` and the others that count as its callers. */
export function handoverSitesOf(loader: ModuleLoader, routine: Routine): CallSite[] {
  const ownName = nameOfDefinition(routine.nodePath);
  const sites = [...trailsOf(loader, routine, {})].flatMap(([file, { calls, handovers }]) => [
    ...sitesOf(loader, file, calls).filter(({ name }) => name !== ownName),
    ...sitesOf(loader, file, handovers),
  ]);
  return [...new Set(sites)];
}

/** The names of the functions that a routine is handed to. */
export const takersOf = (loader: ModuleLoader, routine: Routine): string[] =>
  [...trailsOf(loader, routine, {})].flatMap(([, { handovers }]) => handovers.map(({ name }) => name));

/** How far a routine gets beyond the calls that `eachCaller` finds. */
export interface Escape {
  /** It is passed on as a value, called by a computed name, or used in more files than are searched. */
  readonly isPassedOn: boolean;
  /** The files that export it, or an object or a class that has it. */
  readonly exporters: readonly string[];
}

export function escapeOf(loader: ModuleLoader, routine: Routine): Escape {
  const known = new Set(eachCaller(loader, routine));
  const holder = routine.nodePath.parent?.node;
  // A decorator gets the method, and may hand it to a framework.
  const isDecorated =
    holder?.type === 'MethodDefinition' && holder.decorators.length > 0 && !isPrivate(loader, routine);
  const escape = { isPassedOn: isDecorated, exporters: [] as string[] };
  for (const [file, trail] of trailsOf(loader, routine, { isThorough: true })) {
    const isNew = (site: CallSite): boolean => site.routine !== routine && !known.has(site);
    escape.isPassedOn ||= trail.isPassedOn || sitesOf(loader, file, trail.calls).some(isNew);
    if (trail.exports.length > 0) escape.exporters.push(file);
    if (escape.isPassedOn) break;
  }
  return escape;
}

export interface Callers {
  readonly sites: readonly CallSite[];
  /** Whether there may be others in the project. Finding out takes a search of its own. */
  readonly isIncomplete: boolean;
}

/** All callers that are not tests. */
export const callersOf = (loader: ModuleLoader, routine: Routine): Callers => ({
  sites: [...eachCaller(loader, routine)],
  get isIncomplete() {
    return escapeOf(loader, routine).isPassedOn;
  },
});
