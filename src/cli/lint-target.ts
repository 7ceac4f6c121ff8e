import { runRule, type Preset } from '../../rules/run.js';
import { analyse } from '../sites/analyse.js';
import { filesConfiguringRules, lintWithComments, mayHaveDirectives } from './comments.js';
import { byPosition, toMessage, type FileResult } from './results.js';
import { ruleSettings } from './rule-settings.js';
import type { Target } from './targets.js';

/** One result for each file, as ESLint gives it. */
export async function lintTarget({ project, files }: Target, preset: Preset): Promise<FileResult[]> {
  const settings = ruleSettings(project, preset);
  const analysis = analyse(project);
  const runs = settings
    .filter(({ severity }) => severity !== 'off')
    .map((setting) => ({ setting, byFile: runRule(analysis, setting.rule, setting.options) }));
  const noteworthy = new Set([
    ...runs.flatMap(({ byFile }) => [...byFile.keys()]),
    ...filesConfiguringRules(project),
  ]);

  const results: FileResult[] = [];
  for (const filePath of files) {
    const source = noteworthy.has(filePath) ? project.readText(filePath) : undefined;
    if (source === undefined) {
      results.push({ filePath, messages: [], suppressedMessages: [] });
    } else if (mayHaveDirectives(source)) {
      results.push({ filePath, source, ...(await lintWithComments(project, settings, filePath, source)) });
    } else {
      const messages = runs.flatMap(({ setting, byFile }) =>
        (byFile.get(filePath) ?? []).map((finding) => toMessage(project, source, setting, finding)),
      );
      results.push({ filePath, source, messages: messages.sort(byPosition), suppressedMessages: [] });
    }
  }
  return results;
}
