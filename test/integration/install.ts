// Packs the package and installs it outside the checkout, once for each major version of ESLint.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export default function install(): void {
  const installs = realpathSync(mkdtempSync(path.join(tmpdir(), 'redis-cluster-installs-')));
  process.env.INSTALLS = installs;

  execFileSync('npm', ['pack', '--loglevel=error', '--pack-destination', installs], {
    cwd: path.resolve(__dirname, '../..'),
  });
  const tarball = path.join(installs, 'package.tgz');
  renameSync(path.join(installs, readdirSync(installs)[0]!), tarball);

  for (const major of [8, 9, 10]) {
    const cwd = path.join(installs, `eslint-${major}`);
    mkdirSync(cwd);
    writeFileSync(path.join(cwd, 'package.json'), '{ "private": true }');
    const packages = [tarball, `eslint@${major}`, '@typescript-eslint/parser@8'];
    execFileSync('npm', ['install', '--loglevel=error', '--no-audit', '--prefer-offline', ...packages], {
      cwd,
    });
  }
}
