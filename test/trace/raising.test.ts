// Compiles programs as published packages are, and expects the verdicts of their source.
import { transformSync as swc } from '@swc/core';
import { transformSync as esbuild } from 'esbuild';
import ts from 'typescript';
import { analysisOfProject } from '../support/lint.js';

const tsc = (target: ts.ScriptTarget) => (source: string) =>
  ts.transpileModule(source, {
    compilerOptions: {
      target,
      module: ts.ModuleKind.CommonJS,
      downlevelIteration: true,
      ignoreDeprecations: '6.0',
    },
  }).outputText;

const COMPILERS: Record<string, (source: string) => string> = {
  'TypeScript for ES5': tsc(ts.ScriptTarget.ES5),
  'TypeScript for ES2015': tsc(ts.ScriptTarget.ES2015),
  esbuild: (source) => esbuild(source, { target: 'es2015', format: 'cjs', keepNames: true }).code,
  SWC: (source) => swc(source, { swcrc: false, jsc: { target: 'es5' }, module: { type: 'commonjs' } }).code,
};

const PROGRAMS: [title: string, source: string, verdicts: string][] = [
  [
    'a guard with both branches awaited',
    "export async function run(id) { if (kv.isCluster) await kv.del(`a:${id}`); else await kv.del(`a:${id}`, 'b'); await kv.mget('a', 'b'); }",
    'fails proved proved',
  ],
  [
    'a list that a loop fills after an await',
    'export async function run(ids) { const keys = []; for (const id of ids) { if (await kv.get(id)) continue; keys.push(`a:${id}`); } return kv.del(keys); }',
    'fails',
  ],
  [
    'a transaction for each round, in a try',
    'export async function run(ids) { for (const id of ids) { try { await kv.multi().get(`a:{${id}}`).get(`b:{${id}}`).exec(); } catch { break; } finally { await kv.ping(); } } }',
    'proved',
  ],
  [
    'a scan that a do-while drives',
    "export async function run() { let cursor = '0'; do { const [next, keys] = await kv.scan(cursor, 'MATCH', 'a:*'); await kv.del(...keys); cursor = next; } while (cursor !== '0'); }",
    'fails fails',
  ],
  [
    'pages that are awaited one by one',
    "export async function run() { for (const node of kv.nodes('master')) for await (const keys of node.scanStream({ match: 'a:*' })) await kv.del(keys); }",
    'fails proved',
  ],
  [
    'an argument that is awaited',
    'const keyOf = async (id) => `a:{${id}}`; export async function run(id) { return kv.mget(await keyOf(id), `b:{${id}}`); }',
    'proved',
  ],
  [
    'rest and default parameters',
    "function drop(tag = '{all}', ...names) { return kv.del(...names.map((name) => `${tag}:${name}`)); } export const run = () => drop(undefined, 'a', 'b');",
    'proved',
  ],
  [
    'a batch that is opened at its first use',
    'export function run(ids) { let batch; for (const id of ids) { batch ??= kv.pipeline(); batch.del(`a:${id}`); } return batch?.exec(); }',
    'fails',
  ],
  [
    'an optional chain on a client that is handed in',
    'export const run = (app, id) => app.redis?.del(`a:${id}`, `b:${id}`);',
    'fails',
  ],
  [
    'a private field that a method sets',
    "export class Store { #prefix; open() { this.#prefix = '{settings}'; } load() { return kv.mget(`${this.#prefix}:a`, `${this.#prefix}:b`); } }",
    'proved',
  ],
  [
    'options that are spread',
    "const base = { keyPrefix: '{settings}:' }; export const run = () => new Cluster([], { ...base, lazyConnect: true }).mget('a', 'b');",
    'proved',
  ],
];

const CLIENT = "import { Cluster } from 'ioredis'; const kv = new Cluster([]);\n";

const verdictsOf = (source: string) =>
  analysisOfProject({ 'main.js': source })
    .sites.map(({ verdict }) => verdict.status)
    .sort()
    .join(' ');

describe.each(Object.entries({ source: (source: string) => source, ...COMPILERS }))('%s', (_, compile) => {
  test.each(PROGRAMS)('%s', (_, source, verdicts) => {
    expect(verdictsOf(compile(CLIENT + source))).toBe(verdicts);
  });
});
