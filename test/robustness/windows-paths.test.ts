import { ancestors, isInside, relativePath, treeMatcher } from '../../src/project/paths.js';

jest.mock('node:path', () => jest.requireActual('node:path').win32);

test('paths in findings and globs have forward slashes', () => {
  const relative = relativePath('C:\\app', 'C:\\app\\src\\legacy\\a.ts');
  expect(relative).toBe('src/legacy/a.ts');
  expect(treeMatcher(['src/legacy'])(relative)).toBe(true);
});

test.each([
  ['C:\\app\\src\\a.ts', true],
  ['c:\\APP\\a.ts', true],
  ['C:\\app\\..a.ts', true],
  ['C:\\app2\\a.ts', false],
  ['C:\\app\\..\\a.ts', false],
  ['D:\\app\\a.ts', false],
  ['\\\\server\\share\\app\\a.ts', false],
])('%s is inside C:\\app: %s', (file, expected) => {
  expect(isInside('C:\\app', file)).toBe(expected);
});

test('the search for a root ends at the drive or the share', () => {
  expect(ancestors('C:\\app\\src')).toEqual(['C:\\app\\src', 'C:\\app', 'C:\\']);
  expect(ancestors('\\\\server\\share\\app')).toEqual(['\\\\server\\share\\app', '\\\\server\\share\\']);
});
