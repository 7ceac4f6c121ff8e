// Where a project registers values for a framework to hand out.
import type * as Oxc from 'oxc-parser';
import type { ModuleLoader } from '../syntax/loader.js';
import { keyName, nameOf, unwrap, type Node } from '../syntax/nodes.js';
import { isTestFile } from './callers.js';
import { mayMatch, wordIn } from './candidates.js';
import { FRAMEWORKS, type Recipe, type Registry } from './frameworks.js';
import { pathsNear } from './references.js';
import { query } from '../syntax/queries.js';

export interface Registration {
  readonly file: string;
  /** The text of a token that is a string, else the name that it ends in. */
  readonly name: string;
  /** Absent where the name is all there is to it. */
  readonly token?: Oxc.Span;
  readonly recipe: Recipe;
  readonly source: Oxc.Span;
}

const spanOf = ({ start, end }: Node): Oxc.Span => ({ start, end });

/** The name that a token goes by in the text of a file. */
export const spellingOf = (token: Node): string => keyName(unwrap(token)) ?? nameOf(token) ?? '';

const registrationsIn = query(
  'registrations',
  (loader: ModuleLoader, file: string, title: string): Registration[] => {
    const [framework, module] = [FRAMEWORKS[title], loader.load(file)];
    if (!framework || 'problem' in module) return [];
    return pathsNear(module, ...(framework.candidates.prefilter ?? []))
      .flatMap(({ node }) => framework.read(node))
      .map(({ token, recipe, source }) => ({
        file,
        name: typeof token === 'string' ? token : spellingOf(token),
        token: typeof token === 'string' || token.type === 'Literal' ? undefined : spanOf(token),
        recipe,
        source: spanOf(source),
      }));
  },
);

/** A context's member may have any everyday name, so the text must assign it or have it as a string. */
const mayRegister = (loader: ModuleLoader, file: string, registry: Registry, name: string): boolean =>
  loader.mentions(file, name) &&
  (registry !== 'context' ||
    mayMatch(loader, file, new RegExp(String.raw`${wordIn(name)}(?:['"\`]|\s*=[^=])`)));

/** The registrations outside tests whose token is spelled with a name. Without a name, all of a registry. */
export const registrationsOf = query(
  'registered',
  (loader: ModuleLoader, registry: Registry, name?: string): readonly Registration[] =>
    Object.entries(FRAMEWORKS).flatMap(([title, framework]) =>
      (framework.registry === registry ? loader.filesMatching(framework.candidates) : [])
        .filter(
          (file) =>
            (name === undefined || mayRegister(loader, file, registry, name)) && !isTestFile(loader, file),
        )
        .flatMap((file) => registrationsIn(loader, file, title))
        .filter((registration) => name === undefined || registration.name === name),
    ),
);
