import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

export const PACKAGE_NAME = 'eslint-plugin-redis-cluster';

// Found by the package's own name, because the sources and the build lie at different depths.
const manifest = createRequire(import.meta.url).resolve(`${PACKAGE_NAME}/package.json`);

export const { version: VERSION } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string };

/** A rule's page as it ships in the installed package, so it always describes this version. */
export const pageOf = (ruleName: string): string =>
  new URL(`docs/rules/${ruleName}.md`, pathToFileURL(manifest)).href;
