// A real server, watchdog and workers. Trouble that is not one cohort's own leaves no rollback.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nodesOf } from '@runledger/test-support/api-helpers';
import { temporaryFolder } from '@runledger/test-support/databases';
import { startManualClockServer } from '@runledger/test-support/manual-clock-server';
import { launch } from '@runledger/test-support/processes';
import { startProxy } from '@runledger/test-support/proxy';
import { startReceiver } from '@runledger/test-support/receivers';
import { until } from '@runledger/test-support/until';
import { openLedger } from '../../packages/sdk/src/open-ledger.ts';
import { systemRuntime } from '../../packages/sdk/src/runtime.ts';
import { slowWork } from '../sdk/setup.ts';

const JOB = { name: 'rewards', experiment: 'loot', cohorts: ['control', 'treatment'] };

async function setUp() {
  const [server, receiver] = await Promise.all([startManualClockServer(), startReceiver()]);
  const { admin } = server;
  await server.startWatchdog({ RUNLEDGER_WEBHOOK_URL: receiver.url });
  const key = await server.keyFor('WORKER');
  const now = () => Date.parse(server.now());
  const list = async (field: string, fields: string) =>
    nodesOf((await admin.gql(`{ ${field}(first: 1000) { edges { node { ${fields} } } } }`))[field]);

  return {
    server,
    admin,
    key,
    now,
    receiver,
    proxy: await startProxy(server.url),
    /** An SDK client on the server's clock. */
    workerAt: (url: string) =>
      openLedger(
        { url, key, onWarning: () => undefined },
        { ...systemRuntime, now, monotonic: now, disk: () => undefined },
      ),
    holds: () => list('holds', 'cohort signal rule clearsItself'),
    decisions: () => list('decisions', 'action rule withdrawnAt'),
    /** Lets the ledger's time pass while it waits, because messages are delayed to be batched. */
    message: async (type: string) =>
      until(async () => {
        await server.advance(20);
        return receiver.requests.find(({ body }) => body.type === type)?.body.data;
      }),
  };
}

test('a scheduler that is dead for one window freezes all 201 cohorts, until the next', async () => {
  const { server, admin, now, receiver, workerAt, holds, message } = await setUp();
  const treatments = Array.from({ length: 200 }, (_, index) => `treatment-${index}`);
  const schedule = { every: '1m', offset: `${(now() + 1000) % 60_000}ms` };
  await admin.define({ ...JOB, cohorts: ['control', ...treatments], schedule, grace: '10s' });
  const firstWindow = now() + 1000;
  const advanceTo = (seconds: number) => server.advance(firstWindow + seconds * 1000 - now());
  const runAll = () => workerAt(server.url).reportCohorts('rewards', () => undefined);

  await advanceTo(0);
  await runAll();
  await advanceTo(70);
  expect((await message('incident.opened')).title).toBe(
    'rewards: 201 cohorts missed a run, with the action FREEZE, which clears by itself',
  );
  const held = await holds();
  expect(held).toHaveLength(201);
  for (const { cohort, ...hold } of held) {
    const rule = cohort === 'control' ? 'CONTROL' : 'WIDESPREAD';
    expect(hold).toEqual({ signal: 'FREEZE', rule, clearsItself: true });
  }

  await advanceTo(120);
  await runAll();
  await message('incident.resolved');
  expect(await holds()).toEqual([]);
  expect(await admin.gate('loot')).toMatchObject({ signal: 'ADVANCE' });
  expect(receiver.types()).toEqual(['incident.opened', 'incident.resolved']);
});

test.each([
  ['every worker', ['control', 'treatment'], { action: 'FREEZE' }],
  ['one treatment', ['treatment'], { action: 'ROLLBACK', rule: 'ISOLATED' }],
])('no hold stands when the on-time reports of %s arrive late', async (_, cutOff, decision) => {
  const { server, admin, proxy, workerAt, holds, decisions, message } = await setUp();
  await admin.define({ ...JOB, grace: '20s', lease: '1h' });
  await server.advance(1000);
  const window = server.now();
  const calls = JOB.cohorts.map((cohort) => {
    const { work, ...progress } = slowWork();
    const worker = workerAt(cutOff.includes(cohort) ? proxy.url : server.url);
    const options = { job: 'rewards', cohort, window, reportTimeout: '1h' };
    return { ...progress, cohort, reported: worker.report(options, work) };
  });

  await Promise.all(calls.map(({ begun }) => begun));
  proxy.cut();
  for (const { finish } of calls) finish();
  for (const { cohort, reported } of calls) if (!cutOff.includes(cohort)) await reported;
  await server.advance(26_000);
  await message('incident.opened');
  expect(await holds()).toHaveLength(cutOff.length);

  proxy.forwardTo(server.url);
  await Promise.all(calls.map(({ reported }) => reported));
  const { lines } = await message('incident.resolved');
  expect(lines).toEqual(cutOff.map(() => expect.stringMatching(/withdrawn/i)));
  expect(await admin.runs()).toMatchObject([{ health: 'ON_TIME' }, { health: 'ON_TIME' }]);
  expect(await decisions()).toMatchObject(
    cutOff.map(() => ({ ...decision, withdrawnAt: expect.any(String) })),
  );
  expect(await holds()).toEqual([]);
  expect(await admin.gate('loot')).toMatchObject({ signal: 'ADVANCE' });
});

test('exec delivers an outcome in time when its route is back before the deadline', async () => {
  const { server, admin, key, proxy, receiver, decisions } = await setUp();
  await admin.define({ ...JOB, cohorts: ['treatment'], grace: '31s' });
  await server.advance(1000);
  const folder = temporaryFolder();
  const finishFile = join(folder, 'finish');
  const options = `--cohort treatment --window ${server.now()} --report-timeout 200ms`.split(' ');
  const command = ['sh', '-c', 'echo ready; until [ -e "$0" ]; do sleep 0.05; done', finishFile];
  const exec = launch(
    'packages/cli/bin/runledger.js',
    ['exec', 'rewards', ...options, '--', ...command],
    { RUNLEDGER_URL: proxy.url, RUNLEDGER_KEY: key, RUNLEDGER_STATE_DIR: folder },
  );

  await exec.waitForOutput('ready');
  proxy.cut();
  writeFileSync(finishFile, '');
  expect(await exec.ended).toMatchObject({ code: 0 });
  await server.advance(16_000);
  expect(await admin.runs()).toMatchObject([{ state: 'RUNNING' }]);

  proxy.forwardTo(server.url);
  await until(async () => (await admin.runs())[0].health === 'ON_TIME');
  await server.advance(30_000);
  expect((await admin.due()).runs).toEqual([]);
  expect([await decisions(), receiver.types()]).toEqual([[], []]);
  expect(await admin.gate('loot')).toMatchObject({ signal: 'ADVANCE' });
});
