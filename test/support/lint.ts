// Lints a project that is given as text, without ESLint:
//
//   lint({ 'main.ts': 'redis.mget(`a:${id}`, `b:${id}`)' }, { rules: [rule], config: { allowedTags: ['x'] } })
//
// A file that uses `redis` without declaring it gets an ioredis Cluster of that name.
import type { Rule, Suggestion } from '../../rules/rule.js';
import { messageOf, runRule } from '../../rules/run.js';
import { createProject } from '../../src/project/open.js';
import { analyse } from '../../src/sites/analyse.js';
import type { Analysis } from '../../src/sites/model.js';
import { withClient } from './client.js';
import { writeProject, type Files } from './folder.js';

export interface LintOptions {
  /** Each rule, alone or with its options. */
  readonly rules: readonly (Rule | readonly [Rule, object])[];
  /** The content of `redis-cluster.config.json`. */
  readonly config?: object;
}

export interface Reported {
  readonly rule: string;
  /** From the project's root. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The source that is underlined. */
  readonly text: string;
  readonly messageId: string;
  readonly message: string;
  /** `output` is the whole file after the edits. */
  readonly suggestions: readonly { messageId: string; message: string; output: string }[];
}

/** The analysis of just these files, with no client supplied. */
export const analysisOfProject = (files: Files): Analysis => analyse(createProject(writeProject(files)));

/** A string stands for a project of one file, `main.ts`. */
export function analysisOf(files: Files | string, config?: object): Analysis {
  const sources = withClient(typeof files === 'string' ? { 'main.ts': files } : files);
  return analysisOfProject({ ...sources, ...(config && { 'redis-cluster.config.json': config }) });
}

const applyEdits = (source: string, edits: Suggestion['edits']): string =>
  edits
    .toSorted((a, b) => a.place.start - b.place.start)
    .reduceRight(
      (text, edit) => text.slice(0, edit.place.start) + edit.text + text.slice(edit.place.end),
      source,
    )
    .replace(/\nimport \{ redis \} from '[./]*supplied-client\.js';\n$/, '');

/** The findings, by file and position. */
export function findingsIn(analysis: Analysis, rules: LintOptions['rules']): Reported[] {
  const { project } = analysis;
  const reported = rules.flatMap((entry) => {
    const [rule, options] = 'check' in entry ? [entry] : entry;
    return [...runRule(analysis, rule, options).values()].flat().map((finding) => {
      const { place, messageId, suggestions = [] } = finding;
      const source = project.readText(place.file) ?? '';
      return {
        rule: rule.name,
        file: project.relativePath(place.file),
        ...project.positionOf(place),
        text: source.slice(place.start, place.end),
        messageId,
        message: messageOf(rule, finding),
        suggestions: suggestions.map((suggestion) => ({
          messageId: suggestion.messageId,
          message: messageOf(rule, suggestion),
          output: applyEdits(source, suggestion.edits),
        })),
      };
    });
  });
  return reported.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column);
}

export const lint = (files: Files | string, { rules, config }: LintOptions): Reported[] =>
  findingsIn(analysisOf(files, config), rules);
