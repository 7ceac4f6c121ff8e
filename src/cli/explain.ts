import path from 'node:path';
import { rules } from '../../rules/index.js';
import { messageOf, printable, ruleIdOf, runRule } from '../../rules/run.js';
import { findTag } from '../keys/hash-tag.js';
import { samePlace, show, type Place } from '../keys/pattern.js';
import { relativePath } from '../project/paths.js';
import type { Project } from '../project/project.js';
import { analyse } from '../sites/analyse.js';
import type { Analysis, Client, Command, Key, Site } from '../sites/model.js';
import { parseArguments, UsageError } from './arguments.js';
import { linesOf, underline } from './code-frame.js';
import { withProgress } from './progress.js';
import { findTargets } from './targets.js';
import { CLEAN, paint, type Terminal } from './terminal.js';

type Call = Site | Command;

const MODES: Readonly<Record<Client['mode'], string>> = {
  cluster: 'cluster client',
  standalone: 'standalone client',
  node: 'connection to one node',
  unknown: 'client that is handed in',
};

const placesOf = (call: Call): Place[] => [
  call.place,
  ...('verdict' in call ? [call.reportAt, ...call.callers] : []),
];

const spellingsOf = ({ keys }: Call): Place[] =>
  keys.flatMap((key) => [key.place, ...key.pattern.map(({ place }) => place)]);

/** The calls on a line or, if there are none, the calls whose keys are written there. */
function callsAt({ project, sites, commands }: Analysis, file: string, line: number): Call[] {
  const covers = (place: Place): boolean =>
    place.file === file &&
    project.positionOf(place).line <= line &&
    line <= project.positionOf({ ...place, start: place.end }).line;
  const isInSite = ({ place, batch }: Command): boolean =>
    sites.some((site) => samePlace(site.place, batch ?? place));
  for (const places of [placesOf, spellingsOf]) {
    const found = commands.filter((command) => places(command).some(covers));
    const here = [
      ...sites.filter(
        (site) =>
          places(site).some(covers) || found.some(({ batch }) => batch && samePlace(batch, site.place)),
      ),
      ...found.filter((command) => !isInSite(command)),
    ];
    if (here.length > 0) return here;
  }
  return [];
}

function verdictOf(analysis: Analysis, call: Call): string[] {
  if (!('verdict' in call)) return ['Not a multi-key call.'];
  const { verdict, reportAt } = call;
  if (verdict.status === 'proved') return ['Proved: it works on a cluster.'];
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

/** From the argument to each line that writes a piece of the key, ending at the tag. */
function trailOf({ pattern, place, repeated }: Key, at: (place: Place) => string): string[] {
  const tagged = findTag(pattern);
  const steps = new Map([[at(place), 'passed at']]);
  for (const piece of pattern) if (!steps.has(at(piece.place))) steps.set(at(piece.place), 'built at');
  if (tagged && at(tagged.place) !== at(place)) steps.delete(at(tagged.place));
  return [
    `Key \`${show(pattern)}\`${repeated ? ', one of many' : ''}: ${tagged ? `hash tag {${show(tagged.tag)}}` : 'no hash tag is written'}`,
    ...[...steps].map(([step, role]) => `  ${role.padEnd(9)}  ${step}`),
    ...(tagged ? [`  tagged at  ${at(tagged.place)}`] : []),
  ];
}

function describe(analysis: Analysis, call: Call, terminal: Terminal): string {
  const at = (place: Place): string => quote(analysis.project, terminal, place);
  const { client } = call;
  const isSite = 'verdict' in call;
  const details = [
    ...(isSite ? call.callers.map((caller) => `Called from ${at(caller)}`) : []),
    ...(client
      ? [
          `Client: ${[client.library, client.version, MODES[client.mode]].filter(Boolean).join(' ')}, ${client.evidence}`,
          `  known at   ${at(client.place)}`,
        ]
      : []),
    ...call.keys.flatMap((key) => trailOf(key, at)),
    ...(isSite ? (call.undeclared ?? []) : []).map(
      ({ line, key }) => `Line ${line} of the Lua touches \`${show(key)}\`, which is not in KEYS`,
    ),
    ...verdictOf(analysis, call),
  ];
  const name = isSite
    ? call.operation + (call.kind === 'script-body' ? ' (its Lua)' : '')
    : call.name.toUpperCase();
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
