import type { Files } from './folder.js';

type Program =
  string | { code: string; files?: Files; config?: object; filename?: string; options?: [object] };

/** Cases for `testRule` that each get one finding with the same message. */
export const faults = (messageId: string, programs: Program[]) =>
  programs.map((program) => ({
    ...(typeof program === 'string' ? { code: program } : program),
    errors: [{ messageId }],
  }));

/** A program in a package that depends on one version of a library. */
export const withPackage = (name: string, version: string, code: string) => ({
  name: `${name}@${version}: ${code}`,
  code,
  files: { 'package.json': { name: 'example', private: true, dependencies: { [name]: version } } },
});
