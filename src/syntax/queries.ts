// A query is a computation that can be asked for again by its key alone. So a later run can see whether an edit has
// changed its answer, and spare all that read it if not. Its arguments and its answer are plain data.
import type { ModuleLoader } from './loader.js';

type Query<Loader, Args extends unknown[], Answer> = (loader: Loader, ...args: Args) => Answer;

const QUERIES = new Map<string, Query<ModuleLoader, unknown[], unknown>>();

/** `keep` says where answers are kept. By default they last as long as the process. */
export function query<Loader extends ModuleLoader, Args extends unknown[], Answer>(
  name: string,
  compute: Query<Loader, Args, Answer>,
  keep = (loader: Loader, key: string, answer: () => Answer): Answer => loader.derive(key, answer),
): Query<Loader, Args, Answer> {
  const ask: Query<Loader, Args, Answer> = (loader, ...args) =>
    keep(loader, `${name} ${JSON.stringify(args)}`, () => compute(loader, ...args));
  QUERIES.set(name, (loader, ...args) => ask(loader as Loader, ...(args as Args)));
  return ask;
}

/** Asks the query that a key names. Gives nothing if the key is that of another computation. */
export function askAgain(loader: ModuleLoader, key: string): { readonly answer: unknown } | undefined {
  const end = key.indexOf(' [');
  const ask = QUERIES.get(key.slice(0, end));
  if (!ask) return undefined;
  // JSON has `null` for an argument that was left unset.
  const args = (JSON.parse(key.slice(end)) as unknown[]).map((argument) => argument ?? undefined);
  return { answer: ask(loader, ...args) };
}
