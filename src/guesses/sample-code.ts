// What the path of a file, from its package, says about whether it runs in production.

const TEST_SUFFIX = /\.(test|spec|(e2e|int|integration)-spec|(server|client|e2e)test|cy)\.[cm]?[jt]sx?$/;
const TEST_FOLDER = /^(__tests__|__mocks__|__fixtures__|tests?|specs?|e2e|cypress)$/;
/** Below these, a folder is a part of a URL, and `test` may be a page. */
const ROUTE_FOLDER = /^(app|api|pages|routes)$/;
const SAMPLE_FOLDER = /^(examples?|samples?|demos?|playground|experiments?|evals?)$|(^|-)bench(marks?)?(-|$)/;

const foldersOf = (path: string): string[] => path.split(/[\\/]/).slice(0, -1);

/** Whether nothing but a test has such a path. `ab-test.ts` and `app/api/test/route.ts` may well be production code. */
export function isPlainlyTest(path: string): boolean {
  const folders = foldersOf(path);
  const at = folders.findIndex((folder) => TEST_FOLDER.test(folder));
  const isRoute =
    folders.slice(0, at).some((folder) => ROUTE_FOLDER.test(folder)) && !folders[at]?.startsWith('__');
  return TEST_SUFFIX.test(path) || (at >= 0 && !isRoute);
}

/** An example or a benchmark shows how to use keys, but nobody operates its client. */
export const isSamplePath = (path: string): boolean =>
  foldersOf(path).some((folder) => SAMPLE_FOLDER.test(folder));

/** Whether a package's folder is named for a suite of tests or their helpers, and so holds nothing else. */
export const isTestSuiteName = (folder: string): boolean =>
  /^(e2e|(e2e|integration)-tests?|test-(utils|helpers))$/.test(folder);

/** A product may be about testing too, so such a package counts as test code only if just tests use it. */
export const mayNameTestHelpers = (folder: string): boolean => folder === 'testing';

export const holdsExamples = (folder: string): boolean => folder === 'examples';
