// What a key is made of, and the ways to put it together.
import { KEY_CARRIERS, LITERALS, TEXT_CARRIERS } from './values.js';
import type { Table, Writer } from './writer.js';

/** Fixed text, or an expression. */
export type Part = { text: string; code?: undefined } | { code: string; text?: undefined };

/** ID and DETAIL stand for values. Keys of one layout and id share a slot only where the layout has a tag. */
export const LAYOUTS = {
  tagged: 'user:{ID}:DETAIL',
  tagFirst: '{ID}:DETAIL',
  tagLast: 'cart:DETAIL:{ID}',
  wideTag: '{user:ID}:DETAIL',
  twoTags: 'user:{ID}:{DETAIL}',
  constantTag: '{app}:ID:DETAIL',
  strayBrace: 'a}:{ID}:DETAIL',
  bare: 'user:ID',
  untagged: 'user:ID:DETAIL',
  detailTag: 'user:ID:{DETAIL}',
  emptyTag: 'user:{}:ID:DETAIL',
  unclosed: 'user:{ID:DETAIL',
};

/** Pure functions of an id, which every key of a program applies alike. */
export const ENCODINGS: Table<[id: string]> = {
  none: (_, id) => id,
  lowerCase: (_, id) => `${id}.toLowerCase()`,
  uri: (_, id) => `encodeURIComponent(${id})`,
  padded: (_, id) => `${id}.padStart(12, '0')`,
  hex: (_, id) => `Buffer.from(${id}).toString('hex')`,
  digest: (_, id) => `createHash('sha1').update(${id}).digest('hex')`,
};

const codeOf = ({ text, code }: Part) => code ?? `'${text}'`;
const listOf = (parts: Part[]) => parts.map(codeOf).join(', ');
const valuesOf = (parts: Part[]) => parts.flatMap(({ code }) => code ?? []);
const template = (parts: Part[]) => `\`${parts.map(({ text, code }) => text ?? `\${${code}}`).join('')}\``;

/** The text with a mark in place of each expression. */
function marked(parts: Part[], mark: (at: number) => string): string {
  let at = 0;
  return parts.map(({ text }) => text ?? mark(at++)).join('');
}

/** A template for each stretch between colons. */
function segmentsOf(parts: Part[]): string[] {
  const segments: Part[][] = [[]];
  for (const part of parts) {
    const [first, ...rest] = part.text?.split(':').map((text) => ({ text })) ?? [part];
    segments.at(-1).push(first);
    segments.push(...rest.map((piece) => [piece]));
  }
  return segments.map(template);
}

export const JOINS: Table<[parts: Part[]]> = {
  template: (_, parts) => template(parts),
  plus: (_, parts) => `(${parts.map(codeOf).join(' + ')})`,
  join: (_, parts) => `[${listOf(parts)}].join('')`,
  joinWithColons: (_, parts) => `[${segmentsOf(parts)}].join(':')`,
  joinPresent: (_, parts) =>
    `[undefined, ${segmentsOf(parts)}, null].filter((part) => part != null).join(':')`,
  concat: (_, parts) => `''.concat(${listOf(parts)})`,
  format: (_, parts) => `format(${[`'${marked(parts, () => '%s')}'`, ...valuesOf(parts)].join(', ')})`,
  replace: (_, parts) =>
    `'${marked(parts, (at) => `<${at}>`)}'${valuesOf(parts)
      .map((code, at) => `.replace('<${at}>', ${code})`)
      .join('')}`,
  replaceByFunction: (w, parts) => {
    const fill = w.helper(
      'fill',
      'text, values',
      () => 'text.replace(/<(\\w+)>/g, (_, name) => values[name])',
    );
    return `${fill}('${marked(parts, (at) => `<v${at}>`)}', { ${valuesOf(parts).map((code, at) => `v${at}: ${code}`)} })`;
  },
  appended: (w, parts) =>
    w.local('key', (x) => [`let ${x} = '';`, ...parts.map((part) => `${x} += ${codeOf(part)};`)].join('\n')),
  appendedInLoop: (w, parts) =>
    w.local('key', (x) => `let ${x} = '';\nfor (const part of [${listOf(parts)}]) ${x} += part;`),
  pushedParts: (w, parts) =>
    `${w.local('parts', (x) => [`const ${x} = [];`, ...parts.map((part) => `${x}.push(${codeOf(part)});`)].join('\n'))}.join('')`,
  reduced: (_, parts) => `[${listOf(parts)}].reduce((whole, part) => whole + part)`,
  variadic: (w, parts) => `${w.helper('joinAll', '...parts', () => "parts.join('')")}(${listOf(parts)})`,
  raw: (_, parts) => `String.raw${template(parts)}`,
  taggedTemplate: (w, parts) =>
    w.helper(
      'weave',
      'texts, ...values',
      () => 'texts.reduce((whole, text, at) => whole + values[at - 1] + text)',
    ) + template(parts),
};

/** Moves a key's text into a function. `inside` writes it, given the expressions that hold the values there. */
export const BUILDERS: Table<[values: string[], inside: (values: string[]) => string, names: string[]]> = {
  function: (w, values, inside, names) => `${w.helper('keyOf', `${names}`, () => inside(names))}(${values})`,
  arrow: (w, values, inside, names) =>
    `${w.declare('keyOf', (f) => `const ${f} = (${names.map((name) => `${name}: string`)}) => ${w.arrow(() => inside(names))};`)}(${values})`,
  localFunction: (w, values, inside) =>
    `${w.local('keyOf', (f) => `function ${f}() ${w.returning(() => inside(values))}`)}()`,
  options: (w, values, inside, names) =>
    `${w.helper('keyOf', `{ ${names} }`, () => inside(names))}({ ${names.map((name, at) => `${name}: ${values[at]}`)} })`,
  spreadArguments: (w, values, inside, names) =>
    `${w.helper('keyOf', `${names}`, () => inside(names))}(...[${values}])`,
  applied: (w, values, inside, names) =>
    `${w.helper('keyOf', `${names}`, () => inside(names))}.apply(null, [${values}])`,
  bound: (w, values, inside, names) =>
    `${w.helper('keyOf', `${names}`, () => inside(names))}.bind(null, ${values})()`,
  curried: (w, values, inside, names) =>
    w.declare(
      'keyOf',
      (f) => `const ${f} = ${names.map((name) => `(${name}) => `).join('')}${w.arrow(() => inside(names))};`,
    ) + values.map((value) => `(${value})`).join(''),
  objectMethod: (w, values, inside, names) =>
    `${w.declare('KEYS', (o) => `const ${o} = { user: { of(${names}) ${w.returning(() => inside(names))} } };`)}.user.of(${values})`,
  staticMethod: (w, values, inside, names) =>
    `${w.declare('Keys', (c) => `class ${c} { static of(${names}) { return this.build(${names}); } static build(${names}) ${w.returning(() => inside(names))} }`)}.of(${values})`,
  instance: (w, values, inside, names) => {
    const body = w.returning(() => inside(names.map((name) => w.constant(name, `this.${name}`))));
    return `new ${w.declare('Keys', (c) => `class ${c} { constructor(${names.map((name) => `private ${name}: string`)}) {} get own() ${body} }`)}(${values}).own`;
  },
  override: (w, values, inside, names) => {
    const base = w.declare(
      'Base',
      (c) => `class ${c} { of(...values) { return this.build(...values); } build() { return '{base}'; } }`,
    );
    return `new ${w.declare('Keys', (c) => `class ${c} extends ${base} { build(${names}) ${w.returning(() => inside(names))} }`)}().of(${values})`;
  },
  superCall: (w, values, inside, names) => {
    const base = w.declare('Base', (c) => `class ${c} { of(${names}) ${w.returning(() => inside(names))} }`);
    return `${w.declare('keys', (o) => `const ${o} = new (class extends ${base} { of(${names}) { return super.of(${names}); } })();`)}.of(${values})`;
  },
  factory: (w, values, inside, names) =>
    `${w.helper('keysFor', `${names}`, () => `{ other: () => '{other}', own: () => ${w.arrow(() => inside(names))} }`)}(${values}).own()`,
  dispatch: (w, values, inside, names) =>
    `${w.declare('keyOf', (f) => `function ${f}(sort, ${names}) { switch (sort) { case 'other': return '{other}'; case 'own': ${w.returning(() => inside(names))} default: throw new Error(sort); } }`)}('own', ${values})`,
  lookup: (w, values, inside, names) =>
    `${w.declare('BUILDERS', (o) => `const ${o} = { other: () => '{other}', own: (${names}) => ${w.arrow(() => inside(names))} };`)}[${w.constant('sort', "'own'")}](${values})`,
  memoized: (w, values, inside, names) => {
    const known = w.declare('known', (x) => `const ${x} = new Map();`);
    return `${w.helper('keyOf', `${names}`, () => {
      const entry = w.constant('entry', `[${names}].join('|')`);
      w.emit(`if (!${known}.has(${entry})) ${w.block(() => `${known}.set(${entry}, ${inside(names)});`)}`);
      return `${known}.get(${entry})`;
    })}(${values})`;
  },
  coerced: (w, values, inside, names) =>
    `${w.helper('keyOf', `${names}`, () => {
      w.emit(`if (typeof ${names[0]} === 'number') ${names[0]} = String(${names[0]});`);
      return inside(names);
    })}(${values})`,
  optionalSuffix: (w, values, inside, names) =>
    `${w.helper('keyOf', `${names}, suffix?: string`, () => ((key) => `suffix ? \`{other}\${${key}}\${suffix}\` : ${key}`)(w.constant('key', inside(names))))}(${values})`,
  validated: (w, values, inside, names) =>
    `${w.helper('keyOf', `${names}`, () => {
      w.emit(`if (!${names[0]}) throw new TypeError('empty');`);
      return inside(names);
    })}(${values})`,
};

export interface KeySpelling {
  join: string;
  literal: string;
  builders: string[];
  idCarriers: string[];
  keyCarriers: string[];
}

export function partsOf(layout: string, id: Part, detail: Part): Part[] {
  const pieces = LAYOUTS[layout].split(/(ID|DETAIL)/).filter(Boolean);
  return pieces.map((text) => ({ ID: id, DETAIL: detail })[text] ?? { text });
}

export const carry = (w: Writer, table: Table<[string]>, names: string[], value: string): string =>
  names.reduce((code, name) => table[name](w, code), value);

function build(w: Writer, parts: Part[], spelling: KeySpelling, [builder, ...inner]: string[]): string {
  if (!builder) {
    const spell = (part: Part) =>
      part.text && spelling.literal !== 'inline' ? { code: LITERALS[spelling.literal](w, part.text) } : part;
    return JOINS[spelling.join](w, parts.map(spell));
  }
  const values = valuesOf(parts);
  const inside = ([...codes]: string[]) =>
    build(
      w,
      parts.map((part) => (part.code ? { code: codes.shift() } : part)),
      spelling,
      inner,
    );
  return BUILDERS[builder](
    w,
    values,
    inside,
    values.map(() => w.fresh('part')),
  );
}

export function writeKey(w: Writer, layout: string, id: string, detail: Part, spelling: KeySpelling): string {
  const parts = partsOf(layout, { code: carry(w, TEXT_CARRIERS, spelling.idCarriers, id) }, detail);
  return carry(w, KEY_CARRIERS, spelling.keyCarriers, build(w, parts, spelling, spelling.builders));
}
