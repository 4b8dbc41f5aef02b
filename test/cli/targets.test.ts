import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createApiClient } from '@runledger/test-support/api-client';
import { sharedCli } from '@runledger/test-support/cli';
import { temporaryFolder } from '@runledger/test-support/databases';
import { startReceiver } from '@runledger/test-support/receivers';
import { ADMIN_KEY, runledger, startWatchdog } from '@runledger/test-support/runledger';
import { listTargets, registerTarget, removeTarget } from '@runledger/test-support/targets';
import { until } from '@runledger/test-support/until';

const { server, cli, json, expectError } = sharedCli();

const JOB = { name: 'rewards', grace: '1d', experiment: 'loot', cohorts: ['a', 'b'] };

const targetAt = (url: string, name = 'edge') => `  ${name}:
    type: webhook
    experiments: loot
    url: ${url}
    secret: a-signing-secret
`;

function configFile(text: string) {
  const path = join(temporaryFolder(), 'runledger.yaml');
  writeFileSync(path, text);
  return path;
}

it('tests each target without the ledger, and sends no state', async () => {
  const works = await startReceiver();
  const refuses = await startReceiver((response) => response.writeHead(401).end());
  const config = configFile(`targets:\n${targetAt(works.url)}${targetAt(refuses.url, 'other')}`);

  expect(await cli(['targets', 'test', '--config', config], { RUNLEDGER_KEY: '' })).toEqual({
    code: 1,
    stdout: 'edge   ok\nother  failed: The receiver answered 401 Unauthorized.\n',
    stderr: '',
  });
  expect(works.requests.map(({ body }) => [body.type, body.data])).toEqual([
    ['target.test', { target: 'edge' }],
  ]);
  expect(await expectError(1, ['targets', 'test', 'egde', '--config', config])).toMatch(
    /no target "egde"\. Choose from edge, other/,
  );
});

it('lists a failing target, has doctor name it, reloads its fix, and removes it', async () => {
  const refuses = await startReceiver((response) => response.writeHead(503).end());
  const works = await startReceiver();
  const config = configFile(`targets:\n${targetAt(refuses.url)}`);
  await server.admin.define(JOB);
  await server.admin.rollBack('loot', 'a');
  const watchdog = await startWatchdog(server.url, ADMIN_KEY, { RUNLEDGER_CONFIG: config });
  await watchdog.waitForLog('target failed');

  const { stdout } = await cli('targets');
  expect(stdout).toMatch(/^edge +FAILING +loot +1 +0 /m);
  expect(stdout).toContain('edge is failing: The receiver answered 503 Service Unavailable.');
  expect((await cli('doctor')).stdout).toContain('edge is failing');

  writeFileSync(config, `targets:\n${targetAt(works.url)}`);
  process.kill(watchdog.pid, 'SIGHUP');
  await watchdog.waitForLog('target in step');
  expect(await json('targets')).toMatchObject([{ name: 'edge', state: 'APPLIED' }]);

  expect((await watchdog.kill('SIGTERM')).code).toBe(0);
  expect(stdout + watchdog.output.stdout).not.toMatch(/a-signing-secret|\/hook/);
  expect(await json('targets remove edge --reason Unused')).toEqual({ name: 'edge' });
  expect(JSON.stringify(await json('audit'))).toContain('edge: Unused');
  expect(await json('targets')).toEqual([]);
});

it('reloads channels and targets under "up", and keeps them if the file is then bad', async () => {
  const [target, chat] = [await startReceiver(), await startReceiver()];
  const config = configFile('');
  const up = runledger('up', { RUNLEDGER_CONFIG: config, RUNLEDGER_ADMIN_KEY: ADMIN_KEY });
  const { url } = await up.waitForLog('ledger ready');
  const admin = createApiClient(() => url, ADMIN_KEY);
  await admin.define(JOB);
  await up.waitForLog('watching');

  const channels = `channels:\n  chat:\n    type: webhook\n    url: ${chat.url}\n`;
  writeFileSync(config, `${channels}targets:\n${targetAt(target.url)}`);
  process.kill(up.pid, 'SIGHUP');
  expect(await up.waitForLog('config reloaded')).toMatchObject({
    channels: ['chat'],
    targets: ['edge'],
  });
  await up.waitForLog('target in step');

  writeFileSync(config, `targets:\n${targetAt('nowhere')}`);
  process.kill(up.pid, 'SIGHUP');
  const { cause } = await up.waitForLog('config not reloaded, keeping the old one');
  expect(cause).toMatch(/runledger\.yaml, line 5: url must be a URL/);

  await admin.rollBack('loot', 'b');
  await until(async () => (await listTargets(admin))[0].state === 'APPLIED');
  expect(target.requests.at(-1)!.body.data.experiments[0].rolledBack).toEqual(['b']);
  await admin.fail({ job: 'rewards', cohort: 'a', window: new Date().toISOString() });
  await until(() => chat.types().includes('incident.opened'));
  expect(up.logs('watchdog exited, restarting it')).toEqual([]);
});

it('has status name an unknown experiment, and one whose rollbacks are kept', async () => {
  await server.admin.define({ ...JOB, name: 'pricing', experiment: 'prices' });
  await server.admin.rollBack('prices', 'a');
  await registerTarget(server.admin, { experiments: ['prices'] });
  await registerTarget(server.admin, { experiments: ['prizes'] });
  const { stdout } = await cli('status');
  await removeTarget(server.admin);
  expect(stdout).toMatch(
    /^Targets:\n {2}flags serves prizes, but no job has that experiment\.\n {2}flags no longer lists prices\./m,
  );
});
