import type { ESLint, Linter } from 'eslint';
import { rules } from '../../rules/index.js';
import { NAMESPACE, ruleIdOf, settingIn, type Preset } from '../../rules/run.js';
import { toEslintRule } from './adapter.js';
import { digestSetting } from './cache-digest.js';
import { lintedFile } from './linted-file.js';
import { PACKAGE_NAME, VERSION } from './package.js';

interface Plugin {
  readonly meta: { readonly name: string; readonly version: string; readonly namespace: string };
  readonly rules: NonNullable<ESLint.Plugin['rules']>;
  readonly configs: Record<'recommended' | 'strict', Linter.Config>;
}

const plugin = {
  meta: { name: PACKAGE_NAME, version: VERSION, namespace: NAMESPACE },
  rules: Object.fromEntries(rules.map((rule) => [rule.name, toEslintRule(rule, lintedFile)])),
  // The presets refer to the plugin, so they come next; and typescript-eslint's rule type is not ESLint's.
} as unknown as Plugin;

function configOf(preset: Preset): Linter.Config {
  const entries = rules
    .map((rule) => settingIn(preset, rule))
    .filter(({ severity }) => severity !== 'off')
    .map(({ rule, severity, options }): [string, Linter.RuleEntry] => [
      ruleIdOf(rule),
      options ? [severity, options] : severity,
    ]);
  return {
    name: `${NAMESPACE}/${preset}`,
    plugins: { [NAMESPACE]: plugin },
    settings: { [NAMESPACE]: digestSetting },
    rules: Object.fromEntries(entries),
  };
}

Object.assign(plugin, { configs: { recommended: configOf('recommended'), strict: configOf('strict') } });

// The second name makes `require()` return the plugin itself.
export { plugin as default, plugin as 'module.exports' };
