import { sharedCli } from '@runledger/test-support/cli';
import { startManualClockServer } from '@runledger/test-support/manual-clock-server';
import { until } from '@runledger/test-support/until';

const { server, start, cli, json } = sharedCli(startManualClockServer);

const stdoutOf = async (args: string) => (await cli(args)).stdout;

/** The control is on time. The treatments `dead` and `delayed` are decided as not started. */
async function missWindow(job: string, mode: string) {
  const { admin } = server;
  const cohorts = ['old', 'dead', 'delayed'];
  await admin.define({ name: job, experiment: job, control: 'old', cohorts, grace: '2s', mode });
  await server.advance(1000);
  const window = server.now();
  for (const cohort of cohorts) await admin.expect({ job, cohort, window });
  await admin.complete({ job, cohort: 'old', window });
  await server.advance(3000);
  await until(async () => (await admin.due()).runs.length === 0);

  const times = { sentAt: server.now(), startedAt: window, finishedAt: window };
  return () => admin.complete({ job, cohort: 'delayed', window }, { times });
}

it('shows the rule, what was observed and a withdrawal wherever it shows a decision', async () => {
  await server.startWatchdog();
  const { latestCursor } = await server.admin.gql('{ latestCursor }');
  const reportLate = await missWindow('points', 'ENFORCE');
  const { id } = await reportLate();
  const reason = 'The run proved to have been on time.';

  const explained = await stdoutOf(`explain ${id}`);
  expect(explained).toMatch(/decision +ROLLBACK \(ISOLATED, withdrawn\)/);
  expect(explained).toContain('Decision: ROLLBACK, rule ISOLATED (the control was on time)');
  expect(explained).toContain(`The decision was withdrawn: ${reason}`);

  const runs = await stdoutOf('runs --job points');
  expect(runs).toMatch(/points\/dead.* ROLLBACK \(ISOLATED\)/);
  expect(runs).toMatch(/points\/delayed.* ROLLBACK \(ISOLATED, withdrawn\)/);
  expect(await stdoutOf('status')).toMatch(/points +dead +ROLLBACK +ISOLATED/);

  const [incident] = await json('incidents --job points');
  const affected = await stdoutOf(`incidents ${incident.id}`);
  expect(affected).toMatch(/points\/dead.* ROLLBACK +ISOLATED .*the control was on time/);
  expect(affected).toMatch(/points\/delayed.* ROLLBACK \(withdrawn\) +ISOLATED .*proved/);

  const csv = await stdoutOf('export --format csv --job points --cohort delayed');
  const [header, row] = csv.split('\n').map((line) => line.split(','));
  expect(Object.fromEntries(header!.map((name, index) => [name, row![index]]))).toMatchObject({
    ...{ action: 'ROLLBACK', rule: 'ISOLATED', explanation: 'the control was on time' },
    ...{ withdrawnAt: server.now(), withdrawalReason: reason },
  });

  const tail = start(`tail --type decision-withdrawn --after ${latestCursor}`);
  await tail.waitForOutput(reason);
  expect(tail.output.stdout).toContain(`${id}  ROLLBACK (ISOLATED)  ${reason}`);
});

it('does not count a withdrawn rollback among the rollbacks of the shadow report', async () => {
  await server.startWatchdog();
  const reportLate = await missWindow('trial', 'SHADOW');
  await reportLate();

  const report = await stdoutOf('shadow --job trial');
  expect(report).toMatch(/dead +0 +0 +1 +0 +\S+Z +\S+Z +ISOLATED 1\n/);
  expect(report).toMatch(/delayed +0 +0 +0 +1 \(1 rollback\) +- +\S+Z +ISOLATED 1 \(1 withdrawn\)/);
});
