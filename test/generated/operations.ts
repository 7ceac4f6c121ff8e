// What a program does with its keys. Each operation returns the expression that talks to Redis.
import type { Part } from './keys.js';
import { emitEach, type Item } from './lists.js';
import type { Table, Writer } from './writer.js';

export interface Call {
  /** The expression for the client. */
  client: string;
  items: Item[];
  list: () => string;
  /** The first two keys, whatever their conditions. */
  pair: () => string[];
  /** The first key, and the parts of the second. */
  keyAndParts: () => [string, Part[]];
  /** Moves the call that `use` writes behind the program's wrappers. */
  wrap: (argument: string, use: (client: string, argument: string) => string) => string;
}

const withList = (use: (client: string, keys: string, w: Writer) => string) => (w: Writer, call: Call) =>
  call.wrap(call.list(), (client, keys) => use(client, keys, w));

const withNamedList = (use: (client: string, keys: string, w: Writer) => string) =>
  withList((client, keys, w) => use(client, w.constant('keys', keys), w));

const withPair =
  (use: (client: string, a: string, b: string, w: Writer) => string) => (w: Writer, call: Call) =>
    use(call.client, ...(call.pair() as [string, string]), w);

function batch(
  w: Writer,
  { client, items }: Call,
  open: string,
  add: (batch: string, key: string) => string,
): string {
  const name = w.local('batch', (x) => `let ${x} = ${client}.${open}();`);
  emitEach(w, items, (key) => add(name, key));
  return name;
}

/** Every script starts with this comment. */
export const LUA_HEADER = '--script\\n';

const lua = (w: Writer, body: string) => w.declare('SCRIPT', (x) => `const ${x} = \`${LUA_HEADER}${body}\`;`);
const READ_ALL = "for i = 1, #KEYS do redis.call('EXISTS', KEYS[i]) end";

/** Lua that puts a key together from ARGV, and touches it after KEYS[1]. */
const LUA_JOINS: Record<string, (parts: string[]) => string> = {
  luaConcat: (parts) => `redis.call('EXISTS', ${parts.join(' .. ')})`,
  luaFormat: (parts) => `redis.call('EXISTS', string.format('${'%s'.repeat(parts.length)}', ${parts}))`,
  luaTable: (parts) => `local key = table.concat({ ${parts} }) redis.call('EXISTS', key)`,
  luaFunction: (parts) =>
    `local run = redis.call local function build() return ${parts.join(' .. ')} end run('EXISTS', build())`,
};

function undeclaredKeys(
  evaluate: (client: string, script: string, key: string, args: string) => string,
): Table<[Call]> {
  const run = (w: Writer, call: Call, body: string, key: string, args: string) =>
    evaluate(call.client, lua(w, `redis.call('EXISTS', KEYS[1]) ${body}`), key, args);
  const built = Object.entries(LUA_JOINS).map(([name, join]) => [
    name,
    (w: Writer, call: Call) => {
      const [key, parts] = call.keyAndParts();
      const args = [];
      const body = join(parts.map(({ text, code }) => (code ? `ARGV[${args.push(code)}]` : `'${text}'`)));
      return run(w, call, body, key, `${args}`);
    },
  ]);
  return {
    ...Object.fromEntries(built),
    luaArgument: (w, call) =>
      run(w, call, "redis.call('EXISTS', ARGV[1])", ...(call.pair() as [string, string])),
    luaSuffix: (w, call) => run(w, call, "redis.call('EXISTS', KEYS[1] .. ':more')", call.pair()[0], "'1'"),
    luaLoop: (w, call) =>
      run(
        w,
        call,
        "for _, key in ipairs(ARGV) do redis.call('EXISTS', key) end",
        call.pair()[0],
        `...${call.list()}`,
      ),
  };
}

const EVERY_CLIENT: Table<[Call]> = {
  del: withList((r, keys) => `${r}.del(${keys})`),
  rename: withPair((r, a, b) => `${r}.rename(${a}, ${b})`),
  transaction: (w, call) => `${batch(w, call, 'multi', (x, key) => `${x}.get(${key});`)}.exec()`,
  reassignedTransaction: (w, call) =>
    `${batch(w, call, 'multi', (x, key) => `${x} = ${x}.get(${key});`)}.exec()`,
  chainedTransaction: withPair((r, a, b) => `${r}.multi().set(${a}, 'x').expire(${b}, 5).exec()`),
  transactionByHelper: (w, call) => {
    const read = w.helper('queueRead', 'batch, key', () => 'batch.get(key)');
    return `${batch(w, call, 'multi', (x, key) => `${read}(${x}, ${key});`)}.exec()`;
  },
  transactionByCallback: (w, { client, items }) => {
    const atomically = w.declare(
      'atomically',
      (f) => `function ${f}(store, fill) { const batch = store.multi(); fill(batch); return batch.exec(); }`,
    );
    return `${atomically}(${client}, (batch) => ${w.block(() => emitEach(w, items, (key) => `batch.get(${key});`))})`;
  },
  transactionFromList: withList(
    (r, keys) => `${keys}.reduce((batch, key) => batch.get(key), ${r}.multi()).exec()`,
  ),
  transactionPerKey: withList(
    (r, keys) => `Promise.all(${keys}.map((key) => ${r}.multi().get(key).ttl(key).exec()))`,
  ),
  transactionInLoop: (w, { client, items }) => {
    const replies = w.constant('replies', '[]');
    emitEach(
      w,
      items,
      (key) => `{ const batch = ${client}.multi(); batch.get(${key}); ${replies}.push(batch.exec()); }`,
    );
    return `Promise.all(${replies})`;
  },
  twoTransactions: withPair((r, a, b, w) => {
    const batch = w.local(
      'batch',
      (x) => `let ${x} = ${r}.multi().get(${a});\nawait ${x}.exec();\n${x} = ${r}.multi();`,
    );
    return `${batch}.get(${b}).exec()`;
  }),
  transactionInField: (w, { client, items }) => {
    const Work = w.declare(
      'Work',
      (c) =>
        `class ${c} { constructor(store) { this.batch = store.multi(); } read(key) { this.batch.get(key); } commit() { return this.batch.exec(); } }`,
    );
    const work = w.constant('work', `new ${Work}(${client})`);
    emitEach(w, items, (key) => `${work}.read(${key});`);
    return `${work}.commit()`;
  },
  transactionFromHelper: withPair(
    (r, a, b, w) =>
      `${w.helper('begin', 'store, key', () => 'store.multi().get(key)')}(${r}, ${a}).get(${b}).exec()`,
  ),
  singleKeyOrEach: withNamedList(
    (r, keys) =>
      `(${keys}.length === 1 ? ${r}.del(${keys}) : Promise.all(${keys}.map((key) => ${r}.del(key))))`,
  ),
  inPages: withNamedList((r, keys, w) => {
    const pages = w.local(
      'pages',
      (x) =>
        `const ${x} = [];\nfor (let at = 0; at < ${keys}.length; at += 50) ${x}.push(${keys}.slice(at, at + 50));`,
    );
    return `Promise.all(${pages}.map((page) => ${r}.del(page)))`;
  }),
  commandPerKey: withList((r, keys) => `Promise.all(${keys}.map((key) => ${r}.del([key])))`),
};

export const WIRE_OPERATIONS: Table<[Call]> = {
  mget: withList((r, keys) => `${r}.mget(${keys})`),
  ...EVERY_CLIENT,
  mgetSpread: withList((r, keys) => `${r}.mget(...${keys})`),
  mgetBound: withList((r, keys, w) => `${w.constant('readAll', `${r}.mget.bind(${r})`)}(${keys})`),
  guarded: withNamedList(
    (r, keys) => `(${r}.isCluster ? Promise.all(${keys}.map((key) => ${r}.get(key))) : ${r}.mget(${keys}))`,
  ),
  mgetApplied: withList((r, keys) => `${r}.mget.apply(${r}, ${keys})`),
  computedMethod: withList((r, keys, w) => `${r}[${w.constant('method', "'unlink'")}](${keys})`),
  rawCall: withList((r, keys) => `${r}.call('EXISTS', ...${keys})`),
  msetObject: withList((r, keys) => `${r}.mset(Object.fromEntries(${keys}.map((key) => [key, 'x'])))`),
  msetMap: withList((r, keys) => `${r}.mset(new Map(${keys}.map((key) => [key, 'x'])))`),
  msetFlat: withList((r, keys) => `${r}.mset(...${keys}.flatMap((key) => [key, 'x']))`),
  msetPushed: (w, { client, items }) => {
    const args = w.constant('args', '[]');
    emitEach(w, items, (key) => `${args}.push(${key}, 'x');`);
    return `${client}.mset(${args})`;
  },
  msetLiteral: withPair((r, a, b) => `${r}.mset({ [${a}]: 'x', [${b}]: 'y' })`),
  counted: withNamedList((r, keys) => `${r}.zunion(${keys}.length, ...${keys}, 'WITHSCORES')`),
  streams: withNamedList(
    (r, keys) => `${r}.xread('COUNT', 1, 'STREAMS', ...${keys}, ...${keys}.map(() => '0'))`,
  ),
  smove: withPair((r, a, b) => `${r}.smove(${a}, ${b}, 'member')`),
  pipeline: (w, call) => `${batch(w, call, 'pipeline', (x, key) => `${x}.get(${key});`)}.exec()`,
  pipelineOfArrays: withList((r, keys) => `${r}.pipeline(${keys}.map((key) => ['get', key])).exec()`),
  script: withNamedList(
    (r, keys, w) => `${r}.eval(${lua(w, READ_ALL)}, ${keys}.length, ...${keys}, 'argument')`,
  ),
  scriptOfTwo: withPair((r, a, b, w) => `${r}.eval(${lua(w, READ_ALL)}, 2, ${a}, ${b}, 'argument')`),
  namedScript: withPair((r, a, b, w) => {
    w.emit(`${r}.defineCommand('readBoth', { numberOfKeys: 2, lua: ${lua(w, READ_ALL)} });`);
    return `${r}.readBoth(${a}, ${b}, 'argument')`;
  }),
  ...undeclaredKeys((r, script, key, args) => `${r}.eval(${script}, 1, ${key}, ${args})`),
};

export const TYPED_OPERATIONS: Table<[Call]> = {
  mGet: withList((r, keys) => `${r}.mGet(${keys})`),
  ...EVERY_CLIENT,
  sUnion: withList((r, keys) => `${r}.sUnion(${keys})`),
  sInterStore: (_, call) => `${call.client}.sInterStore(${call.pair()[0]}, ${call.list()})`,
  mSetPairs: withList((r, keys) => `${r}.mSetNX(${keys}.map((key) => [key, 'x']))`),
  xRead: withList((r, keys) => `${r}.xRead(${keys}.map((key) => ({ key, id: '0' })))`),
  asPipeline: (w, call) => `${batch(w, call, 'multi', (x, key) => `${x}.get(${key});`)}.execAsPipeline()`,
  scriptOptions: withList(
    (r, keys, w) => `${r}.eval(${lua(w, READ_ALL)}, { keys: ${keys}, arguments: ['argument'] })`,
  ),
  ...undeclaredKeys(
    (r, script, key, args) => `${r}.eval(${script}, { keys: [${key}], arguments: [${args}] })`,
  ),
};

/** Puts a function between the keys and the call. */
export const WRAPPERS: Table<[client: string, keys: string, use: (client: string, keys: string) => string]> =
  {
    passedOn: (w, r, keys, use) =>
      `${w.helper('send', 'store, keys', () => use('store', 'keys'))}(${r}, ${keys})`,
    variadicWrapper: (w, r, keys, use) =>
      `${w.helper('send', 'store, ...keys', () => use('store', 'keys'))}(${r}, ...${keys})`,
    request: (w, r, keys, use) =>
      `${w.helper('send', 'request', () => use('request.store', 'request.keys'))}({ store: ${r}, keys: ${keys} })`,
    cacheClass: (w, r, keys, use) => {
      const body = w.returning(() => use(w.constant('store', 'this.store'), 'keys'));
      return `new ${w.declare('Cache', (c) => `class ${c} { constructor(store) { this.store = store; } async send(keys: string[]) ${body} }`)}(${r}).send(${keys})`;
    },
    cacheFactory: (w, r, keys, use) =>
      `${w.helper('openCache', 'store', () => `{ send: async (keys) => ${w.arrow(() => use('store', 'keys'))} }`)}(${r}).send(${keys})`,
    prefixing: (w, r, keys, use) => {
      const body = w.returning(() =>
        use(w.constant('store', 'this.store'), w.constant('keys', 'keys.map((key) => this.qualify(key))')),
      );
      const Cache = w.declare(
        'Cache',
        (c) =>
          `class ${c} { constructor(store, prefix = '{default}:') { this.store = store; this.prefix = prefix; } qualify(key) { return this.prefix + key; } send(keys) ${body} }`,
      );
      return `new ${Cache}(${r}, 'cache:').send(${keys})`;
    },
    inherited: (w, r, keys, use) => {
      const Base = w.declare(
        'Base',
        (c) =>
          `abstract class ${c} { constructor(protected store) {} send() ${w.returning(() => use(w.constant('store', 'this.store'), 'this.wanted()'))} }`,
      );
      const wanted = w.constant('keys', keys);
      return `new ${w.local('Own', (c) => `class ${c} extends ${Base} { wanted() { return ${wanted}; } }`)}(${r}).send()`;
    },
    retried: (w, r, keys, use) =>
      `${w.declare('retry', (f) => `async function ${f}(work) { for (let attempt = 1; ; attempt++) { try { return await work(); } catch (error) { if (attempt === 2) throw error; } } }`)}(() => ${w.arrow(() => use(r, keys))})`,
    decorated: (w, r, keys, use) => {
      const traced = w.helper('traced', 'work', () => '(...args) => work(...args)');
      return `${w.declare('send', (f) => `const ${f} = ${traced}((store, keys) => ${w.arrow(() => use('store', 'keys'))});`)}(${r}, ${keys})`;
    },
    callback: (w, r, keys, use) =>
      `${w.declare('timed', (f) => `async function ${f}(work) { try { return await work(); } finally { Date.now(); } }`)}(() => ${w.arrow(() => use(r, keys))})`,
    promised: (w, r, keys, use) =>
      `Promise.resolve(${keys}).then((keys) => ${w.arrow(() => use(r, 'keys'))})`,
    unlessEmpty: (w, r, keys, use) =>
      `${w.helper('send', 'store, keys', () => (w.emit('if (keys.length === 0) return [];'), use('store', 'keys')))}(${r}, ${keys})`,
  };
