// The `rules` field of the project file, laid over a preset.
import path from 'node:path';
import { rules } from '../../rules/index.js';
import type { Rule } from '../../rules/rule.js';
import { optionsSchema, ruleIdOf, settingIn, type Preset, type RuleSetting } from '../../rules/run.js';
import { ConfigurationError, PROJECT_FILE } from '../project/configuration.js';
import { compileSchema } from '../project/json.js';
import type { Project } from '../project/project.js';

type Severity = RuleSetting['severity'];

const SEVERITIES = ['off', 'warn', 'error'] as const;

function problemWith(rule: Rule, options: object): string | undefined {
  const validate = compileSchema(optionsSchema(rule));
  const [error] = validate(options) ? [] : (validate.errors ?? []);
  if (!error) return undefined;
  const allowed = Object.keys(rule.options?.properties ?? {}).join(', ') || 'none';
  if (error.keyword === 'additionalProperties')
    return `has no option ${JSON.stringify(error.params.additionalProperty)}. Its options are: ${allowed}`;
  return error.instancePath === ''
    ? `has wrong options: they ${error.message}`
    : `has a wrong option: ${error.instancePath.slice(1)} ${error.message}`;
}

export function ruleSettings(project: Project, preset: Preset): RuleSetting[] {
  const settings = new Map(rules.map((rule) => [rule, settingIn(preset, rule)]));
  for (const [name, entry] of Object.entries(project.configuration.rules)) {
    const refusal = (problem: string): Error =>
      new ConfigurationError(`${path.join(project.root, PROJECT_FILE)}: "rules.${name}" ${problem}.`);

    const rule = rules.find((candidate) => [candidate.name, ruleIdOf(candidate)].includes(name));
    if (!rule) throw refusal(`is not a rule. The rules are: ${rules.map((known) => known.name).join(', ')}`);

    // The project file's schema has checked the entry's shape.
    const [level, options] = [entry].flat() as [Severity | 0 | 1 | 2, object?];
    const severity = typeof level === 'number' ? SEVERITIES[level] : level;
    const problem = options && problemWith(rule, options);
    if (problem) throw refusal(problem);
    // As in ESLint, a severity alone keeps the preset's options.
    settings.set(rule, {
      rule,
      severity,
      options: options ?? settings.get(rule)?.options,
    });
  }
  return [...settings.values()];
}
