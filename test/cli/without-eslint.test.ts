import { command } from '../support/command.js';
import { writeProject } from '../support/folder.js';

jest.mock('eslint', () => {
  throw Object.assign(new Error("Cannot find package 'eslint'"), { code: 'ERR_MODULE_NOT_FOUND' });
});

test('a comment for ESLint, where that is not installed, gets one line and status 2', async () => {
  const code = "import Redis from 'ioredis';\n// eslint-disable-next-line\nnew Redis().mget('a', 'b');";
  const { status, stderr } = await command(writeProject({ 'main.js': code }));
  expect(status).toBe(2);
  expect(stderr).toMatch(/^redis-cluster-lint: .* Install the package `eslint`\.\n$/);
});
