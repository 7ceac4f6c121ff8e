import { createRequire } from 'node:module';

/** Libraries that most runs never need, and that would slow down the start of every run. */
interface Libraries {
  ajv: typeof import('ajv');
  ignore: typeof import('ignore');
  'js-yaml': typeof import('js-yaml');
  'jsonc-parser': typeof import('jsonc-parser');
  picomatch: typeof import('picomatch');
  'resolve.exports': typeof import('resolve.exports');
  'semver/functions/satisfies': typeof import('semver').satisfies;
  'semver/ranges/min-version': typeof import('semver').minVersion;
  'semver/ranges/valid': typeof import('semver').validRange;
}

export const library = createRequire(import.meta.url) as <Name extends keyof Libraries>(
  name: Name,
) => Libraries[Name];
