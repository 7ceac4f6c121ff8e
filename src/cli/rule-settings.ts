// The `rules` field of the project file, laid over a preset.
import path from 'node:path';
import { rules } from '../../rules/index.js';
import type { Rule } from '../../rules/rule.js';
import { optionsSchema, ruleIdOf, settingIn, type Preset, type RuleSetting } from '../../rules/run.js';
import { ConfigurationError } from '../project/open.js';
import type { Project } from '../project/project.js';

const SEVERITIES = ['off', 'warn', 'error'] as const;

async function problemWith(rule: Rule, options: unknown): Promise<string | undefined> {
  const { Ajv } = await import('ajv');
  const validate = new Ajv({ strict: false, validateSchema: false }).compile(optionsSchema(rule) as object);
  const [error] = validate(options) ? [] : (validate.errors ?? []);
  if (!error) return undefined;
  const allowed = Object.keys(rule.options?.properties ?? {}).join(', ') || 'none';
  return error.instancePath === ''
    ? `has wrong options: they ${error.message}. Its options are: ${allowed}`
    : `has a wrong option: ${error.instancePath.slice(1)} ${error.message}`;
}

export async function ruleSettings(project: Project, preset: Preset): Promise<RuleSetting[]> {
  const settings = new Map(rules.map((rule) => [rule, settingIn(preset, rule)]));
  for (const [name, entry] of Object.entries(project.configuration.rules)) {
    const refusal = (problem: string): Error =>
      new ConfigurationError(
        `${path.join(project.root, 'redis-cluster.config.json')}: "rules.${name}" ${problem}.`,
      );

    const rule = rules.find((candidate) => [candidate.name, ruleIdOf(candidate)].includes(name));
    if (!rule) throw refusal(`is not a rule. The rules are: ${rules.map((known) => known.name).join(', ')}`);

    const [level, options, ...extra] = (Array.isArray(entry) ? entry : [entry]) as unknown[];
    const severity = SEVERITIES.find((word, number) => level === word || level === number);
    if (!severity || extra.length > 0)
      throw refusal('must be "off", "warn", "error", or [severity, options]');

    const problem = options === undefined ? undefined : await problemWith(rule, options);
    if (problem) throw refusal(problem);
    // As in ESLint, a severity alone keeps the preset's options.
    settings.set(rule, {
      rule,
      severity,
      options: (options as object | undefined) ?? settings.get(rule)?.options,
    });
  }
  return [...settings.values()];
}
