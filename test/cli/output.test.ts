import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { sharedCli } from '@runledger/test-support/cli';

const { server, settings, cli, expectError } = sharedCli();

it('suggests the command that was meant, on one line', async () => {
  expect(await expectError(2, 'keys lsit')).toContain('Did you mean list?');
});

it("loads none of the server's code for a client's command", async () => {
  const { stderr } = await cli('pauses', { NODE_DEBUG: 'esm' });
  expect(stderr).toContain('/cli/dist/');
  // The server's code would import its database driver from there.
  expect(stderr).not.toContain('/node_modules/');
});

describe('text from the ledger', () => {
  it('stays in its row, and comes through JSON unchanged', async () => {
    const reason = `one\n99  fake${' '.repeat(80)}row`;
    await cli(['pause', 'any-*', '--reason', reason]);

    const lines = (await cli('pauses')).stdout.trimEnd().split('\n');
    expect(lines).toEqual([expect.any(String), expect.stringContaining('one\\n99 fake row')]);
    expect(JSON.parse((await cli('pauses --json')).stdout)).toMatchObject([{ reason }]);
  });
});

it('lists results beyond the first page', async () => {
  const names = Array.from({ length: 1020 }, (_, index) => `job-${index}`);
  for (let index = 0; index < names.length; index += 60) {
    const batch = names.slice(index, index + 60);
    await Promise.all(batch.map((name) => server.admin.define({ name, grace: '1h' })));
  }
  const listed = (await cli('audit --actor admin')).stdout.match(/job-\d+/g);
  expect(listed?.toSorted()).toEqual(names.toSorted());
});

it.each([
  ['audit', 0],
  ['gate closed', 20],
])('keeps the exit code of "%s" when its reader closes the pipe', async (args, expected) => {
  await server.admin.define({ name: 'closed', experiment: 'closed', grace: '1h' });
  const child = spawn(process.execPath, ['packages/cli/bin/runledger.js', ...args.split(' ')], {
    env: settings(),
  });
  child.stdout.destroy();
  const [[code], stderr] = await Promise.all([once(child, 'close'), text(child.stderr)]);
  expect({ code, stderr }).toEqual({ code: expected, stderr: '' });
});
