// Ways to write a value. A decoy would put the key in another slot if the analysis took it for the value.
import type { Table } from './writer.js';

const DECOY = "'{decoy}'";

/** From any expression to one of equal value. */
export const CARRIERS: Table<[value: string]> = {
  constant: (w, v) => w.constant('value', v),
  reassigned: (w, v) => w.local('value', (x) => `let ${x} = ${DECOY};\n${x} = ${v};`),
  hoisted: (w, v) => w.local('value', (x) => `${x} = ${v};\nvar ${x};`),
  copiedEarly: (w, v) => w.local('value', (x) => `let ${x}a = ${v};\nconst ${x} = ${x}a;\n${x}a = ${DECOY};`),
  swapped: (w, v) =>
    w.local('value', (x) => `let ${x} = ${DECOY}, ${x}a = ${v};\n[${x}, ${x}a] = [${x}a, ${x}];`),
  shadowed: (w, v) => w.local('value', (x) => `const ${x} = ${v};\n{ const ${x} = ${DECOY}; }`),
  setByClosure: (w, v) => w.local('value', (x) => `let ${x} = ${DECOY};\n(() => { ${x} = ${v}; })();`),
  setInTry: (w, v) =>
    w.local('value', (x) => `let ${x};\ntry { ${x} = ${v}; } catch (error) { throw error; }`),
  setInFinally: (w, v) =>
    w.local('value', (x) => `let ${x};\ntry { ${x} = ${DECOY}; } finally { ${x} = ${v}; }`),
  setIfMissing: (w, v) => w.local('value', (x) => `let ${x};\n${x} ??= ${v};`),
  property: (w, v) => `${w.constant('box', `{ other: ${DECOY}, inner: ${v} }`)}.inner`,
  nestedProperty: (w, v) => `${w.constant('box', `{ outer: { inner: ${v} } }`)}?.outer?.['inner']`,
  assignedProperty: (w, v) =>
    `${w.local('box', (x) => `const ${x} = { inner: ${DECOY} };\n${x}.inner = ${v};`)}.inner`,
  assignedThroughAlias: (w, v) =>
    `${w.local('box', (x) => `const ${x} = { inner: ${DECOY} }, ${x}a = ${x};\n${x}a.inner = ${v};`)}.inner`,
  assignedByHelper: (w, v) => {
    const set = w.declare('store', (f) => `function ${f}(box, value) { box.inner = value; }`);
    return `${w.local('box', (x) => `const ${x} = { inner: ${DECOY} };\n${set}(${x}, ${v});`)}.inner`;
  },
  computedProperty: (w, v) => `({ [${w.constant('field', "'inner'")}]: ${v} }).inner`,
  spreadOver: (_, v) => `({ inner: ${DECOY}, ...{ inner: ${v} } }).inner`,
  objectAssign: (_, v) => `Object.assign({}, { inner: ${DECOY} }, { inner: ${v} }).inner`,
  frozen: (_, v) => `Object.freeze({ inner: ${v} }).inner`,
  getter: (w, v) => `({ held: ${v}, get inner() { return this.held; } }).inner`,
  destructured: (w, v) => w.local('value', (x) => `const { inner: ${x} = ${DECOY} } = { inner: ${v} };`),
  destructuredDefault: (w, v) => w.local('value', (x) => `const { ${x} = ${v} } = {};`),
  objectRest: (w, v) =>
    `${w.local('rest', (x) => `const { other: ${x}a, ...${x} } = { other: ${DECOY}, inner: ${v} };`)}.inner`,
  arrayPattern: (w, v) => w.local('value', (x) => `const [, ${x}] = [${DECOY}, ${v}];`),
  element: (_, v) => `[${DECOY}, ${v}][1]`,
  last: (_, v) => `[${DECOY}, ${v}].at(-1)`,
  popped: (_, v) => `[${DECOY}, ${v}].pop()`,
  shifted: (_, v) => `[${v}, ${DECOY}].shift()`,
  found: (_, v) =>
    `[{ on: false, inner: ${DECOY} }, { on: true, inner: ${v} }].find((entry) => entry.on).inner`,
  mapEntry: (_, v) => `new Map([['a', ${DECOY}], ['b', ${v}]]).get('b')`,
  mapSet: (w, v) => `${w.local('table', (x) => `const ${x} = new Map();\n${x}.set('a', ${v});`)}.get('a')`,
  identity: (w, v) => `${w.helper('same', 'value', () => 'value')}(${v})`,
  defaultParameter: (w, v) => `${w.helper('pick', 'first, second = first', () => 'second')}(${v})`,
  overriddenDefault: (w, v) => `${w.helper('pick', `value = ${DECOY}`, () => 'value')}(${v})`,
  restParameter: (w, v) =>
    `${w.helper('pick', '...values', () => 'values[values.length - 1]')}(${DECOY}, ${v})`,
  argumentsObject: (w, v) => `${w.helper('pick', '', () => 'arguments[1]')}(${DECOY}, ${v})`,
  closure: (w, v) => `${w.helper('hold', 'value', () => '() => value')}(${v})()`,
  thunk: (w, v) => `${w.constant('read', `() => ${v}`)}()`,
  field: (w, v) =>
    `new ${w.declare('Box', (c) => `class ${c} { #held; constructor(held) { this.#held = held; } get inner() { return this.#held; } }`)}(${v}).inner`,
  parameterProperty: (w, v) =>
    `new ${w.declare('Box', (c) => `class ${c} { constructor(readonly inner: any) {} }`)}(${v}).inner`,
  setter: (w, v) =>
    `${w.local('box', (x) => `const ${x} = { held: ${DECOY}, set inner(value) { this.held = value; } };\n${x}.inner = ${v};`)}.held`,
  fluent: (w, v) =>
    `new ${w.declare('Box', (c) => `class ${c} { held = ${DECOY}; with(held) { this.held = held; return this; } build() { return this.held; } }`)}().with(${v}).build()`,
  prototypeMethod: (w, v) => {
    const Box = w.declare(
      'Box',
      (c) =>
        `function ${c}(held) { this.held = held; }\n${c}.prototype.read = function () { return this.held; };`,
    );
    return `new ${Box}(${v}).read()`;
  },
  secondInstance: (w, v) => {
    const Box = w.declare(
      'Box',
      (c) => `class ${c} { constructor(options) { Object.assign(this, options); } }`,
    );
    return `[new ${Box}({ inner: ${DECOY} }), new ${Box}({ inner: ${v} })][1].inner`;
  },
  mergedOptions: (w, v) =>
    `${w.helper('settle', 'options = {}', () => `{ inner: ${DECOY}, ...options }`)}({ inner: ${v} }).inner`,
  deletedProperty: (w, v) =>
    `(${w.local('box', (x) => `const ${x} = { inner: ${DECOY} };\ndelete ${x}.inner;`)}.inner ?? ${v})`,
  assignedElement: (w, v) =>
    `${w.local('pair', (x) => `const ${x} = [${DECOY}, ${DECOY}];\n${x}[1] = ${v};`)}[1]`,
  objectValue: (_, v) => `Object.values({ other: ${DECOY}, inner: ${v} })[1]`,
  returnedPair: (w, v) =>
    w.local(
      'value',
      (x) => `const [, ${x}] = ${w.helper('both', 'value', () => `[${DECOY}, value]`)}(${v});`,
    ),
  setOnce: (w, v) => w.local('value', (x) => `let ${x} = ${DECOY};\ndo { ${x} = ${v}; } while (false);`),
  constantBranch: (_, v) => `(1 > 2 ? ${DECOY} : ${v})`,
  nullish: (_, v) => `(({} as any).missing ?? ${v})`,
  sequence: (_, v) => `(${DECOY}, ${v})`,
  asserted: (_, v) => `((${v} as any)! satisfies unknown)`,
};

/** From a string to an equal one. */
export const TEXT_CARRIERS: Table<[text: string]> = {
  ...CARRIERS,
  cloned: (_, v) => `structuredClone({ inner: ${v} }).inner`,
  stringCall: (_, v) => `String(${v})`,
  stringMethod: (_, v) => `${v}.toString()`,
  interpolated: (_, v) => `\`\${${v}}\``,
  plusEmpty: (_, v) => `('' + ${v})`,
};

/** From a whole key to an equal one. */
export const KEY_CARRIERS: Table<[key: string]> = {
  ...TEXT_CARRIERS,
  orDecoy: (_, v) => `(${v} || ${DECOY})`,
  sliced: (_, v) => `('old:' + ${v}).slice('old:'.length)`,
  stripped: (_, v) => `('old:' + ${v}).replace(/^old:/, '')`,
  slicedEnd: (_, v) => `(${v} + ':old').slice(0, -4)`,
  strippedEnd: (_, v) => `(${v} + ':old').replace(/:old$/, '')`,
  rejoined: (_, v) => `(${v} + ':old').split(':').slice(0, -1).join(':')`,
  prefixedOnce: (w, v) =>
    `${w.helper('qualify', 'key', () => "key.startsWith('old:') ? key.slice(4) : key")}('old:' + ${v})`,
  textOrList: (w, v) =>
    `${w.helper('flatten', 'key', () => "typeof key === 'string' ? key : key.join('{}')")}(${v})`,
  buffered: (_, v) => `Buffer.from(${v}).toString()`,
  toStringMethod: (w, v) =>
    `\`\${new ${w.declare('Key', (c) => `class ${c} { constructor(text) { this.text = text; } toString() { return this.text; } }`)}(${v})}\``,
};

/** Ways to write fixed text. */
export const LITERALS: Table<[text: string]> = {
  inline: (_, text) => `'${text}'`,
  moduleConstant: (w, text) => w.declare('TEXT', (x) => `const ${x} = '${text}';`),
  enumMember: (w, text) =>
    `${w.declare('Names', (x) => `enum ${x} { Other = ${DECOY}, Own = '${text}' }`)}.Own`,
  constObject: (w, text) => `${w.declare('NAMES', (x) => `const ${x} = { own: '${text}' } as const;`)}.own`,
  staticField: (w, text) =>
    `${w.declare('Names', (x) => `class ${x} { static readonly OWN = '${text}'; }`)}.OWN`,
  namespaceMember: (w, text) =>
    `${w.declare('Names', (x) => `namespace ${x} { export const OWN = '${text}'; }`)}.OWN`,
  lowerCased: (_, text) => `'${text.toUpperCase()}'.toLowerCase()`,
  trimmed: (_, text) => `' ${text} '.trim()`,
  splitOff: (_, text) => `'other|${text}'.split('|')[1]`,
};
