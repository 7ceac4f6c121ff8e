// Turns the description of a program into its files. `main.ts` exports `run`, which makes one kind of Redis call.
import type { Files } from '../support/folder.js';
import { clientFiles, CLIENTS } from './clients.js';
import { carry, ENCODINGS, partsOf, writeKey, type KeySpelling, type Part } from './keys.js';
import { ASSEMBLIES, CHOICES, LIST_CARRIERS, type Item } from './lists.js';
import { TYPED_OPERATIONS, WIRE_OPERATIONS, WRAPPERS, type Call } from './operations.js';
import { CARRIERS } from './values.js';
import { Writer, type Table } from './writer.js';

/** `itemId` is the element in a loop, and `userId` elsewhere. */
export const IDS = [
  'userId',
  'orderId',
  'order.id',
  'order.customerId',
  "'42'",
  'itemId',
  '(isAdmin ? userId : orderId)',
  '(order.giftFor ?? userId)',
];
export const PARAMETERS = ['userId', 'orderId', 'order', 'itemIds', 'isAdmin', 'plan'];

interface Shape {
  layout: string;
  id: string;
}

export interface KeySpec extends KeySpelling {
  /** Where it departs from the program's shape. */
  own: Partial<Shape>;
}

export interface ItemSpec {
  kind: Item['kind'];
  key: KeySpec;
  condition: string;
  branch: string;
  loop: string;
  mapping: string;
  /** A key that takes the place of the first under a condition. */
  alternative?: { key: KeySpec; condition: string; choice: string };
}

export interface Program extends Shape {
  client: string;
  keyPrefix: string;
  operation: string;
  encoding: string;
  items: ItemSpec[];
  assembly: string;
  listCarriers: string[];
  clientCarriers: string[];
  wrappers: string[];
  entry: string;
  modules: string;
}

/** The ways from `run` to the body, which is written given the expression for the client. */
export const ENTRIES: Table<[body: (client: string) => string]> = {
  exported: (_, body) => `export async function run(${PARAMETERS}) ${body('redis')}`,
  typedArrow: (_, body) =>
    `export const run = async (userId: string, orderId: string, order: Order, itemIds: string[], isAdmin: boolean, plan: 'free' | 'team' | 'pro') => ${body('redis')};`,
  called: (_, body) => `async function work(${PARAMETERS}) ${body('redis')}
export const run = (${PARAMETERS}) => work(${PARAMETERS});`,
  clientParameter: (_, body) => `async function work(connection, { ${PARAMETERS} }) ${body('connection')}
export const run = (${PARAMETERS}) => work(redis, { ${PARAMETERS} });`,
  service: (w, body) => `class Service {
constructor(private readonly connection) {}
async work(${PARAMETERS}) { const self = this; ${body('self.connection')} }
}
const service = new Service(redis);
export const run = (${PARAMETERS}) => service.work(${PARAMETERS});`,
  singleton: (_, body) => `let shared;
function connection() { if (!shared) shared = redis; return shared; }
export async function run(${PARAMETERS}) ${body('connection()')}`,
  madeByFactory: (
    _,
    body,
  ) => `const handlerFor = (connection) => async (${PARAMETERS}) => ${body('connection')};
export const run = handlerFor(redis);`,
};

const LIBRARIES = "import { createHash } from 'node:crypto';\nimport { format } from 'node:util';\n";
const DECLARED = /\btop_\w+/g;
const namesIn = (code: string) => [...new Set(code.match(DECLARED))];
const exported = (declarations: string[]) => declarations.map((code) => `export ${code}\n`).join('');

/** Where the top-level declarations go. */
export const MODULES: Record<string, (declarations: string[], main: string) => Record<string, string>> = {
  oneFile: (declarations, main) => ({ 'main.ts': [...declarations, main].join('\n') }),
  namedImports: (declarations, main) => ({
    'helpers.ts': exported(declarations),
    'main.ts': `import { ${namesIn(main)} } from './helpers.js';\n${main}`,
  }),
  namespaceImport: (declarations, main) => ({
    'helpers.ts': exported(declarations),
    'main.ts': `import * as helpers from './helpers.js';\n${main.replace(DECLARED, 'helpers.$&')}`,
  }),
  defaultExport: (declarations, main) => ({
    'helpers.ts': `${declarations.join('\n')}\nexport default { ${namesIn(main)} };`,
    'main.ts': `import helpers from './helpers.js';\n${main.replace(DECLARED, 'helpers.$&')}`,
  }),
  commonJs: (declarations, main) => ({
    'helpers.ts': `${declarations.join('\n')}\nmodule.exports = { ${namesIn(main)} };`,
    'main.ts': `const { ${namesIn(main)} } = require('./helpers.js');\n${main}`,
  }),
  barrel: (declarations, main) => ({
    'helpers.ts': exported(declarations),
    'barrel.ts': "export * from './helpers.js';",
    'main.ts': `import { ${namesIn(main).map((name) => `${name} as my_${name}`)} } from './barrel.js';\n${main.replace(DECLARED, 'my_$&')}`,
  }),
};

export const operationsOf = (client: string) =>
  CLIENTS[client].name === 'redis' ? TYPED_OPERATIONS : WIRE_OPERATIONS;

function callOf(w: Writer, program: Program, client: string): Call {
  const shapeOf = ({ own }: KeySpec, at: number, element?: string): [string, string, Part] => {
    const { layout = program.layout, id = program.id } = own;
    const value = id === 'itemId' ? (element ?? 'userId') : id;
    return [
      layout,
      ENCODINGS[program.encoding](w, value),
      element ? { code: element } : { text: `field${at}` },
    ];
  };
  const keyWriter =
    ({ key, alternative }: ItemSpec, at: number) =>
    (element?: string) => {
      const write = (spec: KeySpec) => () => writeKey(w, ...shapeOf(spec, at, element), spec);
      return alternative
        ? CHOICES[alternative.choice](w, alternative.condition, write(alternative.key), write(key))
        : write(key)();
    };
  const items = program.items.map((item, at) => ({ ...item, key: keyWriter(item, at) }));
  const behind = ([wrapper, ...inner]: string[], use: (client: string, keys: string) => string) =>
    wrapper ? (store: string, keys: string) => WRAPPERS[wrapper](w, store, keys, behind(inner, use)) : use;
  return {
    client,
    items,
    list: () => carry(w, LIST_CARRIERS, program.listCarriers, ASSEMBLIES[program.assembly](w, items)),
    pair: () => [items[0].key(), items[1].key()],
    keyAndParts: () => {
      const [layout, id, detail] = shapeOf(program.items[1].key, 1);
      return [items[0].key(), partsOf(layout, { code: id }, detail)];
    },
    wrap: (keys, use) => behind(program.wrappers, use)(client, keys),
  };
}

export function filesOf(program: Program): Files {
  const w = new Writer();
  const main = ENTRIES[program.entry](w, (client) =>
    w.returning(() => {
      const call = callOf(w, program, carry(w, CARRIERS, program.clientCarriers, client));
      return operationsOf(program.client)[program.operation](w, call);
    }),
  );
  const modules = MODULES[program.modules](w.declarations, `import { redis } from './client.js';\n${main}`);
  const withLibraries = (code: string) => (/\b(createHash|format)\(/.test(code) ? LIBRARIES : '') + code;
  return {
    ...clientFiles(CLIENTS[program.client], program.keyPrefix && `keyPrefix: '${program.keyPrefix}'`),
    ...Object.fromEntries(Object.entries(modules).map(([name, code]) => [name, withLibraries(code)])),
  };
}
