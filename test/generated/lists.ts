// Ways to gather keys: under conditions, in loops, into lists.
import { CARRIERS } from './values.js';
import type { Table, Writer } from './writer.js';

/** Writes a key. In a loop it is given the expression for the element. */
export type KeyWriter = (element?: string) => string;

export type Item =
  | { kind: 'one'; key: KeyWriter }
  | { kind: 'when'; key: KeyWriter; condition: string; branch: string }
  | { kind: 'each'; key: KeyWriter; loop: string; mapping: string };

export const CONDITIONS = [
  'isAdmin',
  '!isAdmin',
  "plan === 'free'",
  "plan !== 'free'",
  "plan === 'team'",
  "['free', 'team'].includes(plan)",
  'itemIds.length > 1',
  'itemIds.length <= 1',
  'order.isPaid',
  '(isAdmin && order.isPaid)',
  "(!isAdmin || plan === 'team')",
];

/** One of two values. */
export const CHOICES: Table<[condition: string, yes: () => string, no: () => string]> = {
  ternary: (_, c, yes, no) => `(${c} ? ${yes()} : ${no()})`,
  ifElse: (w, c, yes, no) =>
    w.local(
      'chosen',
      (x) =>
        `let ${x};\nif (${c}) ${w.block(() => `${x} = ${yes()};`)} else ${w.block(() => `${x} = ${no()};`)}`,
    ),
  overwritten: (w, c, yes, no) =>
    w.local('chosen', (x) => `let ${x} = ${no()};\nif (${c}) ${w.block(() => `${x} = ${yes()};`)}`),
  earlyReturn: (w, c, yes, no) =>
    `${w.constant('choose', `() => ${w.returning(() => (w.emit(`if (${c}) ${w.returning(yes)}`), no()))}`)}()`,
  switched: (w, c, yes, no) =>
    w.local(
      'chosen',
      (x) =>
        `let ${x};\nswitch (${c} ? 'a' : 'b') { case 'z': case 'a': ${w.block(() => `${x} = ${yes()}; break;`)} default: ${w.block(() => `${x} = ${no()};`)} }`,
    ),
  // Any `try` may fail, so this one does so whatever the other conditions are.
  caught: (w, _, yes, no) =>
    w.local(
      'chosen',
      (x) =>
        `let ${x};\ntry ${w.block(() => `order.check(); ${x} = ${yes()};`)} catch ${w.block(() => `${x} = ${no()};`)}`,
    ),
  chosenFunction: (w, c, yes, no) => `(${c} ? () => ${w.arrow(yes)} : () => ${w.arrow(no)})()`,
  spreadIf: (_, c, yes, no) => `({ key: ${no()}, ...(${c} && { key: ${yes()} }) }).key`,
  andOr: (_, c, yes, no) => `((${c} && ${yes()}) || ${no()})`,
  indexed: (_, c, yes, no) => `({ a: ${yes()}, b: ${no()} })[${c} ? 'a' : 'b']`,
  flagParameter: (w, c, yes, no) =>
    `${w.helper('either', 'flag, a, b', () => 'flag ? a : b')}(${c}, ${yes()}, ${no()})`,
};

/** A statement that runs a block if a condition holds. */
export const BRANCHES: Table<[condition: string, body: string]> = {
  if: (_, c, body) => `if (${c}) ${body}`,
  else: (_, c, body) => `if (!(${c})) {} else ${body}`,
  storedFlag: (w, c, body) => `if (${w.constant('isWanted', `Boolean(${c})`)}) ${body}`,
  switchTrue: (_, c, body) => `switch (true) { case ${c}: ${body} }`,
  returnFirst: (_, c, body) => `(() => { if (!(${c})) return; ${body} })();`,
  breakOut: (w, c, body) =>
    ((label) => `${label}: { if (!(${c})) break ${label}; ${body} }`)(w.fresh('skip')),
  andCall: (_, c, body) => `${c} && (() => ${body})();`,
};

/** A statement that runs a block for each of `itemIds`. */
export const LOOPS: Table<[body: (element: string) => string]> = {
  forOf: (_, body) => `for (const itemId of itemIds) ${body('itemId')}`,
  forEach: (_, body) => `itemIds.forEach((itemId) => ${body('itemId')});`,
  counted: (_, body) => `for (let i = 0; i < itemIds.length; i++) ${body('itemIds[i]')}`,
  backwards: (_, body) => `for (let i = itemIds.length - 1; i >= 0; i -= 1) ${body('itemIds[i]')}`,
  forIn: (_, body) => `for (const i in itemIds) ${body('itemIds[i]')}`,
  withIndex: (_, body) => `for (const [, itemId] of itemIds.entries()) ${body('itemId')}`,
  overSet: (_, body) => `for (const itemId of new Set(itemIds)) ${body('itemId')}`,
  overObjects: (_, body) => `for (const item of itemIds.map((id) => ({ id }))) ${body('item.id')}`,
  skipping: (_, body) =>
    `for (const itemId of itemIds) { if (itemId === 'none') continue; ${body('itemId')} }`,
  firstOnly: (_, body) => `for (const itemId of itemIds) { ${body('itemId')} break; }`,
  drained: (_, body) =>
    `{ const left = [...itemIds]; while (left.length > 0) { const itemId = left.pop(); ${body('itemId')} } }`,
  whileCounting: (_, body) =>
    `{ let i = 0; while (i < itemIds.length) { const itemId = itemIds[i++]; ${body('itemId')} } }`,
  inChunks: (_, body) =>
    `for (let i = 0; i < itemIds.length; i += 2) for (const itemId of itemIds.slice(i, i + 2)) ${body('itemId')}`,
  fixedIds: (_, body) => `for (const itemId of ['7', '8']) ${body('itemId')}`,
};

/** A list with a key for each of `itemIds`. */
export const MAPPINGS: Table<[key: KeyWriter]> = {
  map: (w, key) => `itemIds.map((itemId) => ${w.arrow(() => key('itemId'))})`,
  namedCallback: (w, key) =>
    `itemIds.map(${w.constant('toKey', `(itemId) => ${w.arrow(() => key('itemId'))}`)})`,
  mapByIndex: (w, key) => `itemIds.map((_, i) => ${w.arrow(() => key('itemIds[i]'))})`,
  flatMap: (w, key) => `itemIds.flatMap((itemId) => ${w.arrow(() => `[${key('itemId')}]`)})`,
  arrayFrom: (w, key) => `Array.from(itemIds, (itemId) => ${w.arrow(() => key('itemId'))})`,
  fromLength: (w, key) =>
    `Array.from({ length: itemIds.length }, (_, i) => ${w.arrow(() => key('itemIds[i]'))})`,
  filterThenMap: (w, key) =>
    `itemIds.filter((id) => id !== 'none').map((itemId) => ${w.arrow(() => key('itemId'))})`,
  twoMaps: (w, key) =>
    `itemIds.map((id) => ({ id })).map(({ id: itemId }) => ${w.arrow(() => key('itemId'))})`,
  reduceSpread: (w, key) =>
    `itemIds.reduce((all, itemId) => ${w.arrow(() => `[...all, ${key('itemId')}]`)}, [])`,
  reducePush: (w, key) =>
    `itemIds.reduce((all, itemId) => ${w.block(() => `all.push(${key('itemId')}); return all;`)}, [])`,
  reduceToObject: (w, key) =>
    `Object.keys(itemIds.reduce((all, itemId) => ${w.arrow(() => `{ ...all, [${key('itemId')}]: 1 }`)}, {}))`,
  firstOfMany: (w, key) => `itemIds.slice(0, 1).map((itemId) => ${w.arrow(() => key('itemId'))})`,
};

/** Emits the statement that `add` makes of each key. */
export function emitEach(w: Writer, items: Item[], add: (key: string) => string): void {
  for (const item of items) {
    const body = (element?: string) => w.block(() => add(item.key(element)));
    if (item.kind === 'one') w.emit(add(item.key()));
    else
      w.emit(
        item.kind === 'when' ? BRANCHES[item.branch](w, item.condition, body()) : LOOPS[item.loop](w, body),
      );
  }
}

function sublist(w: Writer, item: Item): string {
  if (item.kind === 'each') return MAPPINGS[item.mapping](w, item.key);
  return item.kind === 'when' ? `(${item.condition} ? [${item.key()}] : [])` : `[${item.key()}]`;
}

const element = (w: Writer, item: Item) => (item.kind === 'one' ? item.key() : `...${sublist(w, item)}`);

function filled(w: Writer, items: Item[], empty: string, add: (list: string, key: string) => string): string {
  const list = w.local('keys', (x) => `let ${x} = ${empty};`);
  emitEach(w, items, (key) => add(list, key));
  return list;
}

export const ASSEMBLIES: Table<[items: Item[]]> = {
  literal: (w, items) => `[${items.map((item) => element(w, item))}]`,
  pushed: (w, items) => filled(w, items, '[]', (x, key) => `${x}.push(${key});`),
  unshifted: (w, items) => filled(w, items, '[]', (x, key) => `${x}.unshift(${key});`),
  indexAssigned: (w, items) => filled(w, items, '[]', (x, key) => `${x}[${x}.length] = ${key};`),
  respread: (w, items) => filled(w, items, '[]', (x, key) => `${x} = [...${x}, ${key}];`),
  reconcatenated: (w, items) => filled(w, items, '[]', (x, key) => `${x} = ${x}.concat(${key});`),
  pushedByHelper: (w, items) => {
    const add = w.helper('addTo', 'list, entry', () => 'list.push(entry)');
    return filled(w, items, '[]', (x, key) => `${add}(${x}, ${key});`);
  },
  set: (w, items) => `[...${filled(w, items, 'new Set()', (x, key) => `${x}.add(${key});`)}]`,
  mapKeys: (w, items) =>
    `Array.from(${filled(w, items, 'new Map()', (x, key) => `${x}.set(${key}, 1);`)}.keys())`,
  computedKeys: (w, items) => `Object.keys(${filled(w, items, '{}', (x, key) => `${x}[${key}] = 1;`)})`,
  records: (w, items) =>
    `${filled(w, items, '[]', (x, key) => `${x}.push({ key: ${key}, value: 1 });`)}.map(({ key }) => key)`,
  collector: (w, items) => {
    const Collector = w.declare(
      'Collector',
      (c) => `class ${c} { all = []; take(key) { this.all.push(key); return this; } }`,
    );
    return `${filled(w, items, `new ${Collector}()`, (x, key) => `${x}.take(${key});`)}.all`;
  },
  generator: (w, items) =>
    `[...${w.local('walk', (f) => `function* ${f}() ${w.block(() => items.forEach((item) => w.emit(item.kind === 'one' ? `yield ${item.key()};` : `yield* ${sublist(w, item)};`)))}`)}()]`,
  concatenated: (w, items) => `[].concat(${items.map((item) => sublist(w, item))})`,
  flattened: (w, items) => `[${items.map((item) => sublist(w, item))}].flat()`,
  withoutFalsy: (w, items) =>
    `[${items.map((item) => (item.kind === 'when' ? `${item.condition} && ${item.key()}` : element(w, item)))}].filter(Boolean)`,
};

const changed = (w: Writer, list: string, change: (name: string) => string) =>
  w.local('keys', (x) => `const ${x} = ${list};\n${change(x)}`);

/** From a list to one of the same keys. */
export const LIST_CARRIERS: Table<[list: string]> = {
  spread: (_, list) => `[...${list}]`,
  copied: (_, list) => `${list}.slice()`,
  capped: (_, list) => `${list}.slice(0, 100)`,
  distinct: (_, list) => `Array.from(new Set(${list}))`,
  sorted: (_, list) => `${list}.sort()`,
  reversed: (_, list) => `${list}.reverse()`,
  truthy: (_, list) => `${list}.filter((key) => key)`,
  strings: (_, list) => `${list}.map(String)`,
  zipped: (_, list) => `${list}.map((key, at) => [key, at]).map(([key]) => key)`,
  throughEntries: (_, list) =>
    `Object.entries(Object.fromEntries(${list}.map((key) => [key, 1]))).map(([key]) => key)`,
  ensured: (w, list) =>
    `${w.helper('toArray', 'value', () => 'Array.isArray(value) ? value : [value]')}(${list})`,
  restOf: (w, list) => w.local('keys', (x) => `const [, ...${x}] = ['{decoy}', ...${list}];`),
  slicedOff: (_, list) => `['{decoy}', ...${list}].slice(1)`,
  filteredOut: (_, list) => `['{decoy}', ...${list}].filter((key) => key !== '{decoy}')`,
  shiftedOff: (w, list) => changed(w, `['{decoy}', ...${list}]`, (x) => `${x}.shift();`),
  poppedOff: (w, list) => changed(w, list, (x) => `${x}.push('{decoy}');\n${x}.pop();`),
  splicedOff: (w, list) => changed(w, `['{decoy}', ...${list}]`, (x) => `${x}.splice(0, 1);`),
  refilled: (w, list) => changed(w, "['{decoy}']", (x) => `${x}.length = 0;\n${x}.push(...${list});`),
  copyChanged: (w, list) => changed(w, list, (x) => `[...${x}].push('{decoy}');`),
  awaited: (w, list) =>
    w.constant(
      'keys',
      `await ${w.declare('later', (f) => `async function ${f}(value) { return value; }`)}(${list})`,
    ),
  awaitedEach: (w, list) => w.constant('keys', `await Promise.all(${list}.map(async (key) => key))`),
  distinctByIndex: (_, list) => `${list}.filter((key, at, all) => all.indexOf(key) === at)`,
  copiedInLoop: (w, list) =>
    changed(w, '[]', (x) => `for (const key of ${list}) if (!${x}.includes(key)) ${x}.push(key);`),
  pushApplied: (w, list) => changed(w, '[]', (x) => `Array.prototype.push.apply(${x}, ${list});`),
  deletedFromSet: (w, list) =>
    `[...${changed(w, `new Set(['{decoy}', ...${list}])`, (x) => `${x}.delete('{decoy}');`)}]`,
  clearedSet: (w, list) =>
    `[...${changed(w, "new Set(['{decoy}'])", (x) => `${x}.clear();\n${list}.forEach((key) => ${x}.add(key));`)}]`,
  rewrittenInPlace: (w, list) =>
    changed(
      w,
      `${list}.map((key) => '{decoy}' + key)`,
      (x) => `for (let at = 0; at < ${x}.length; at++) ${x}[at] = ${x}[at].slice(7);`,
    ),
  changedAfterCopy: (w, list) =>
    w.local('keys', (x) => `const ${x}a = ${list}, ${x} = ${x}a.concat();\n${x}a.push('{decoy}');`),
  heldInProperty: CARRIERS.assignedProperty,
  heldInField: CARRIERS.field,
  heldInClosure: CARRIERS.closure,
};
