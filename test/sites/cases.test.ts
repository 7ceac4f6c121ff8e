// Runs `recommended` on each project in fixtures/cases. `// expect: RULE` marks a finding in its file.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { rules } from '../../rules/index.js';
import { REPOSITORY } from '../support/folder.js';
import { analysisOfProject, findingsIn } from '../support/lint.js';
import { marksIn, withoutMarks } from '../support/marks.js';

const CASES = path.join(REPOSITORY, 'fixtures/cases');
const MARK = / *\/\/ expect: ([\w-]+)/g;

const recommended = rules.filter(({ preset }) => preset === 'recommended');

const filesIn = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => statSync(path.join(folder, name)).isFile())
      .map((name) => [name.replaceAll(path.sep, '/'), readFileSync(path.join(folder, name), 'utf8')]),
  );

describe.each(readdirSync(CASES))('%s', (group) => {
  test.each(readdirSync(path.join(CASES, group)))('%s', (name) => {
    const files = filesIn(path.join(CASES, group, name));
    const findings = findingsIn(analysisOfProject(withoutMarks(files, MARK)), recommended);
    expect(findings.map(({ file, rule }) => `${file} ${rule}`).sort()).toEqual(
      marksIn(files, MARK)
        .map(({ file, mark }) => `${file} ${mark}`)
        .sort(),
    );
  });
});
