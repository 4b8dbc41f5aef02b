import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createLedger, type RunHandle } from '@runledger/sdk';
import { startManualClockServer } from '@runledger/test-support/manual-clock-server';
import { sharedServer } from '@runledger/test-support/runledger';
import { failWith, setUpJob } from './setup.ts';

const server = sharedServer(startManualClockServer);
const fallback = () => 'old';
const SERVED = { status: 'fallback', value: 'old', recorded: true };

async function setUpExperiment(definition = {}) {
  const experiment = randomUUID();
  const fixture = await setUpJob(server, { experiment, cohorts: ['a', 'b', 'c'], ...definition });
  return {
    ...fixture,
    experiment,
    operator: createLedger({ url: server.url, key: server.admin.key }),
    rollBack: (cohort: string) => server.admin.rollBack(experiment, cohort),
    signals: () =>
      Promise.all(
        ['a', 'b', 'c'].map(
          async (cohort) => (await fixture.ledger.gate(experiment, cohort)).signal,
        ),
      ),
  };
}

test('reportCohorts gives each cohort either the work or the fallback, once', async () => {
  const { ledger, plain, rollBack, work } = await setUpExperiment({ atLeast: { sent: 1 } });
  await rollBack('b');
  const options = { ...plain, revision: 'r2', fallback };
  const send = (run: RunHandle) => (run.count({ sent: 1 }), work());

  expect(await ledger.reportCohorts(options, send)).toEqual([
    { cohort: 'a', status: 'completed', value: 'done', recorded: true },
    { cohort: 'b', ...SERVED },
    { cohort: 'c', status: 'completed', value: 'done', recorded: true },
  ]);
  const again = await ledger.reportCohorts(options, send);
  expect(again.map(({ status }) => status)).toEqual([
    'already-succeeded',
    'fallback-committed',
    'already-succeeded',
  ]);
  expect(work.calls).toBe(2);
  expect(await ledger.run(`${plain.job}/b/${plain.window}`)).toMatchObject({
    state: 'SKIPPED',
    fallbackState: 'SUCCEEDED',
    attempts: [{ fallback: true, revision: 'r2' }],
  });
});

test('work that a rollback stops, and that rolls its transaction back, is followed by the fallback', async () => {
  const { ledger, plain, rollBack } = await setUpExperiment({ lease: '2s' });
  const result = await ledger.report({ ...plain, cohort: 'a', fallback }, async ({ signal }) => {
    await Promise.all([once(signal, 'abort'), rollBack('a')]);
    return failWith('ROLLED_BACK')();
  });
  expect(result).toEqual(SERVED);
  expect((await ledger.run(`${plain.job}/a/${plain.window}`))?.attempts).toMatchObject([
    { fallback: false, state: 'FAILED' },
    { fallback: true, state: 'SUCCEEDED' },
  ]);
});

test('a listener on overdueRuns serves the window that failed, after the next one has opened', async () => {
  const every = { schedule: { every: '10s' }, grace: '15s', cohorts: ['a'] };
  const { ledger, plain, work } = await setUpExperiment(every);
  const { latestCursor: after } = await server.admin.gql('{ latestCursor }');
  const { job } = plain;
  await server.advance(10_000);
  // The window is named, because the next one may already accept early reports.
  const { now } = await server.admin.gql('{ now }');
  const window = new Date(Math.floor(Date.parse(now) / 10_000) * 10_000);
  await expect(
    ledger.report({ job, cohort: 'a', window, fallback }, failWith('BROKEN')),
  ).rejects.toThrow();
  await server.advance(15_000);
  const watchdog = await server.startWatchdog();

  const results = [];
  for await (const { run, decision } of ledger.overdueRuns({ job, after })) {
    expect(decision).toMatchObject({ finding: 'FAILED', action: 'ROLLBACK' });
    const options = { job: run.job.name, cohort: run.cohort, window: run.window, fallback };
    // A listener that restarts before it has saved its cursor sees the item twice.
    results.push(await ledger.report(options, work), await ledger.report(options, work));
    expect(await ledger.run(run.id)).toMatchObject({ state: 'FAILED', fallbackState: 'SUCCEEDED' });
    break;
  }
  expect(results).toEqual([SERVED, { status: 'fallback-committed' }]);
  await watchdog.kill('SIGTERM');
});

describe('resumeCohorts', () => {
  const reason = 'Fixed.';

  test('resumes the cohorts that it names, or all of them', async () => {
    const { operator, experiment, rollBack, signals } = await setUpExperiment();
    for (const cohort of ['a', 'b', 'c']) await rollBack(cohort);

    expect(await operator.resumeCohorts({ experiment, reason, cohorts: ['a'] })).toEqual({
      count: 1,
      cohorts: ['a'],
    });
    expect(await signals()).toEqual(['WAIT', 'ROLLBACK', 'ROLLBACK']);
    expect(await operator.resumeCohorts({ experiment, reason, all: true })).toMatchObject({
      count: 2,
    });
    expect(await signals()).toEqual(['WAIT', 'WAIT', 'WAIT']);
  });

  test("puts an incident's cohorts on trial, so that their work runs in place of the fallback", async () => {
    const { operator, ledger, plain, experiment, rollBack, signals, work } =
      await setUpExperiment();
    await ledger.report({ ...plain, cohort: 'a' }, failWith('BROKEN')).catch(String);
    for (const cohort of ['a', 'b']) await rollBack(cohort);
    await server.advance(1000); // The window opened before the trial, so it cannot pass it.
    const query =
      'query ($job: String) { incidents(filter: { job: $job }) { edges { node { id } } } }';
    const incident = (await server.admin.gql(query, plain)).incidents.edges[0].node.id;

    expect(await operator.resumeCohorts({ experiment, reason, incident, trial: true })).toEqual({
      count: 1,
      cohorts: ['a'],
    });
    const results = await ledger.reportCohorts({ ...plain, fallback }, work);
    expect(results.map(({ status }) => status)).toEqual(['completed', 'fallback', 'completed']);
    expect((await signals()).slice(0, 2)).toEqual(['ROLLBACK', 'ROLLBACK']);
  });

  test('is refused if a cohort gained a hold after asOf', async () => {
    const { operator, experiment, rollBack, signals } = await setUpExperiment();
    await rollBack('a');
    const { latestCursor: asOf } = await server.admin.gql('{ latestCursor }');
    await rollBack('b');

    const resuming = operator.resumeCohorts({ experiment, reason, all: true, asOf });
    await expect(resuming).rejects.toMatchObject({ name: 'LedgerRefusedError', code: 'CONFLICT' });
    expect(await signals()).toEqual(['ROLLBACK', 'ROLLBACK', 'WAIT']);
  });
});
