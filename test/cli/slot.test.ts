import { command } from '../support/command.js';

test('keys that agree', async () => {
  expect(await command('/', 'slot', 'foo', 'user:{foo}:cart')).toEqual({
    status: 0,
    stdout: `foo              slot 12182  no tag
user:{foo}:cart  slot 12182  tag {foo}
The keys share one slot.
`,
    stderr: '',
  });
});

test('keys that do not agree', async () => {
  const { status, stdout } = await command('/', 'slot', 'foo', 'foo{}{bar}');
  expect(status).toBe(1);
  expect(stdout).toContain('foo{}{bar}  slot 8363   no tag\nThe keys are in 2 slots');
});

test('a key after -- may look like a flag, and stays text', async () => {
  const { stdout } = await command('/', 'slot', '--', '--help', '\x1b[2J');
  expect(stdout).toMatch(/^--help +slot \d+ +no tag\n\\u001b\[2J +slot/);
});
