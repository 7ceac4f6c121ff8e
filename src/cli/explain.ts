import path from 'node:path';
import { rules } from '../../rules/index.js';
import { messageOf, printable, ruleIdOf, runRule } from '../../rules/run.js';
import { findTag } from '../keys/hash-tag.js';
import { samePlace, show, type Place } from '../keys/pattern.js';
import { relativePath } from '../project/paths.js';
import type { Project } from '../project/project.js';
import { analyse } from '../sites/analyse.js';
import type { Analysis, Client, Key, SiteKind } from '../sites/model.js';
import { parseArguments, UsageError } from './arguments.js';
import { callsAt, isSite, type Call } from './calls-at.js';
import { linesOf, underline } from './code-frame.js';
import { withProgress } from './progress.js';
import { findTargets } from './targets.js';
import { CLEAN, paint, type Terminal } from './terminal.js';

const MODES: Readonly<Record<Client['mode'], string>> = {
  cluster: 'cluster client',
  standalone: 'standalone client',
  node: 'connection to one node',
  unknown: 'client that is handed in',
};

const PARTS: Partial<Record<SiteKind, string>> = { script: ' (its KEYS)', 'script-body': ' (its Lua)' };

function verdictOf(analysis: Analysis, call: Call): string[] {
  if (!isSite(call)) return ['Not a multi-key call.'];
  const { verdict, reportAt } = call;
  if (verdict.status === 'proved') return ['Proved safe on a cluster.'];
  if (verdict.status === 'unproved') return [`Unproved: ${verdict.reason}`];
  const messages = rules
    .filter(({ preset }) => preset === 'recommended')
    .flatMap((rule) =>
      (runRule(analysis, rule).get(reportAt.file) ?? [])
        .filter(({ place }) => samePlace(place, reportAt))
        .map((finding) => `${messageOf(rule, finding)} (${ruleIdOf(rule)})`),
    );
  return ['Fails on a cluster.', ...messages];
}

/** A place and its line of source. */
function quote(project: Project, terminal: Terminal, place: Place): string {
  const { line, column } = project.positionOf(place);
  const text = linesOf(project.readText(place.file) ?? '')[line - 1] ?? '';
  return `${relativePath(terminal.cwd, place.file)}:${line}  ${underline(text, column - 1, column).code.trim()}`;
}

type Quote = (place: Place) => string;

function clientOf({ library, version, mode, evidence, place }: Client, at: Quote): string[] {
  const name = [library, version, MODES[mode]].filter(Boolean).join(' ');
  return [`Client: ${name}, ${evidence}`, `  known at   ${at(place)}`];
}

/** From the argument, through each other line that writes a piece of the key, to the tag. */
function trailOf({ pattern, place, repeated }: Key, at: Quote): string[] {
  const tagged = findTag(pattern);
  const ends = tagged ? [at(place), at(tagged.place)] : [at(place)];
  const builders = new Set(pattern.map((piece) => at(piece.place)).filter((line) => !ends.includes(line)));
  const tag = tagged ? `hash tag {${show(tagged.tag)}}` : 'no hash tag is written';
  return [
    `Key \`${show(pattern)}\`${repeated ? ', one of many' : ''}: ${tag}`,
    `  passed at  ${at(place)}`,
    ...Array.from(builders, (line) => `  built at   ${line}`),
    ...(tagged ? [`  tagged at  ${at(tagged.place)}`] : []),
  ];
}

function describe(analysis: Analysis, call: Call, terminal: Terminal): string {
  const at: Quote = (place) => quote(analysis.project, terminal, place);
  const { callers = [], undeclared = [] } = isSite(call) ? call : {};
  const details = [
    ...callers.map((caller) => `Called from ${at(caller)}`),
    ...(call.client ? clientOf(call.client, at) : []),
    ...call.keys.flatMap((key) => trailOf(key, at)),
    ...undeclared.map(({ line, key }) => `Lua line ${line} touches \`${show(key)}\`, which is not in KEYS`),
    ...verdictOf(analysis, call),
  ];
  const name = isSite(call) ? call.operation + (PARTS[call.kind] ?? '') : call.name.toUpperCase();
  const heading = paint(terminal, 'bold', printable(`${name} at ${at(call.place)}`));
  return [heading, ...details.map((detail) => `  ${printable(detail)}`)].join('\n');
}

export async function run(args: readonly string[], terminal: Terminal): Promise<number> {
  const [position = '', ...extra] = parseArguments(args, {}).positionals;
  // A column may follow, so that a position can be pasted from a finding.
  const [, name, line] = /^(.+?):([1-9]\d*)(?::\d+)?$/.exec(position) ?? [];
  if (!name || !line || extra.length > 0) throw new UsageError('Name one position: explain src/cart.ts:12.');

  const file = path.resolve(terminal.cwd, name);
  const descriptions = await withProgress(terminal, () =>
    findTargets(terminal.cwd, [name]).flatMap(({ project }) => {
      const module = project.load(file);
      if ('problem' in module) throw new UsageError(`Cannot explain ${name}: ${module.problem}.`);
      const analysis = analyse(project);
      return callsAt(analysis, file, Number(line)).map((call) => describe(analysis, call, terminal));
    }),
  );
  if (descriptions.length === 0) {
    throw new UsageError(
      `No Redis call or key is known at ${name}:${line}. If its client cannot be traced, name it under "clients" in redis-cluster.config.json.`,
    );
  }
  terminal.stdout.write(`${[...new Set(descriptions)].join('\n\n')}\n`);
  return CLEAN;
}
