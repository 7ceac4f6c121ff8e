// Where a project sets a client's `keyPrefix` to text with a hash tag, whether or not the client is seen being built.
import type * as Oxc from 'oxc-parser';
import type { Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import { isTestFile } from '../trace/callers.js';
import type { SourceModule } from '../trace/loader.js';
import { keyName, placeOf, sourceOf, textAt, unwrap, type Node } from '../trace/syntax/nodes.js';
import { walk } from '../trace/syntax/variables.js';
import { isBundle } from './clues.js';

export const KEY_PREFIX = 'keyPrefix';

export interface PrefixSetting {
  readonly place: Place;
  /** Absent unless it is written there as a string. */
  readonly text?: string;
}

const TAGGED_STRING = /(['"`])[\w:.-]*(?<!\$)\{[\w:.$-][^'"`\n]{0,80}\}[\w:.-]*\1/;
const SET_TO_CONSTANT = /keyPrefix: [A-Z]/;

const CLIENT_OPTION = /^(host|port|url|nodes|rootNodes|password|redisOptions)$/;
/** A store or a rate limiter that is given a client has a `keyPrefix` of its own. */
const TAKES_CLIENT = /^(redis|(store|redis)?client)$/i;
const NAMES_CLIENT = /redis|valkey|cluster/i;

/** Whether a constant is declared with a tag: in this file or, if it is named in capitals, in any. */
function isTaggedConstant(project: Project, { file }: SourceModule, name: string): boolean {
  const declaration = new RegExp(`const ${name}(?:: string)? = (.*)`);
  const files = /^[A-Z]/.test(name) ? project.filesMentioning(`const ${name}`) : [file];
  return files.some((other) =>
    TAGGED_STRING.test(declaration.exec(project.readText(other) ?? '')?.[1] ?? ''),
  );
}

/** The part of a node that says what an object inside it is for. */
function titleOf(node: Node): Node | undefined {
  if (node.type === 'Property') return node.key;
  if (node.type === 'VariableDeclarator') return node.id;
  if (node.type === 'AssignmentExpression') return node.left;
  return node.type === 'CallExpression' || node.type === 'NewExpression' ? node.callee : undefined;
}

function areClientOptions(
  module: SourceModule,
  object: Oxc.ObjectExpression,
  parents: ReadonlyMap<Node, Node>,
): boolean {
  const names = object.properties.flatMap((entry) =>
    entry.type === 'Property' ? (keyName(entry.key) ?? []) : [],
  );
  if (names.some((name) => TAKES_CLIENT.test(name))) return false;
  for (
    let outer = parents.get(object);
    outer && outer.type !== 'BlockStatement';
    outer = parents.get(outer)
  ) {
    const title = titleOf(outer);
    if (title && NAMES_CLIENT.test(sourceOf(module, title))) return true;
  }
  return names.some((name) => CLIENT_OPTION.test(name));
}

function settingsIn(project: Project, file: string): PrefixSetting[] {
  const source = project.readText(file) ?? '';
  if (isTestFile(project, file) || isBundle(source)) return [];
  if (!TAGGED_STRING.test(source) && !SET_TO_CONSTANT.test(source)) return [];
  const module = project.load(file);
  if ('problem' in module) return [];
  const parents = new Map<Node, Node>();
  const settings: PrefixSetting[] = [];
  walk(module.program, (node, parent) => {
    parents.set(node, parent);
    if (node.type !== 'Property' || parent.type !== 'ObjectExpression' || keyName(node.key) !== KEY_PREFIX)
      return;
    const value = unwrap(node.value);
    const isTagged =
      value.type === 'Identifier'
        ? isTaggedConstant(project, module, value.name)
        : TAGGED_STRING.test(textAt(module, value));
    if (isTagged && areClientOptions(module, parent, parents))
      settings.push({
        place: placeOf(module, value),
        text: value.type === 'Literal' ? String(value.value) : undefined,
      });
  });
  return settings;
}

export const taggedPrefixSettings = (project: Project): PrefixSetting[] =>
  project.derive('prefix settings', () =>
    project
      .filesMentioning(KEY_PREFIX)
      .flatMap((file) => project.derive(`prefix settings ${file}`, () => settingsIn(project, file))),
  );
