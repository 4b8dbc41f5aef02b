import { newAttemptKey } from '@runledger/test-support/api-client';
import { at, describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';

const history = async (ledger: TestLedger, cohort = 'default') =>
  (await ledger.runs({ cohort })).map(({ window, health }) => `${window.slice(11, 16)} ${health}`);

async function decidedAt(ledger: TestLedger, time: string) {
  await ledger.advanceTo(time);
  return ledger.decide();
}

describeLedger('a `within` schedule', (open) => {
  /** Defined at 12:00: within an hour, with five minutes of grace. */
  async function withSweep(fields = {}) {
    const ledger = await open('12:00');
    await ledger.define({ name: 'sweep', schedule: { within: '1h' }, grace: '5m', ...fields });
    return ledger;
  }
  const succeedAt = (ledger: TestLedger, time: string, cohort?: string) =>
    ledger.advanceTo(time).then(() => ledger.complete({ job: 'sweep', cohort }));

  test('a job is owed an hour after each success, and hourly while none comes', async () => {
    const ledger = await withSweep();
    for (const time of ['12:40', '13:30']) await succeedAt(ledger, time);
    expect(
      (await ledger.gql('{ job(name: "sweep") { nextWindows(count: 2) } }')).job.nextWindows,
    ).toEqual([at('14:30'), at('15:30')]);

    expect(await decidedAt(ledger, '14:34:59.999')).toEqual([]);
    expect(await decidedAt(ledger, '14:35')).toEqual([
      `sweep/default/${at('14:30')} NOT_STARTED ALERT`,
    ]);
    await ledger.advanceTo('15:35');
    expect(await history(ledger)).toEqual([
      '12:40 ON_TIME',
      '13:30 ON_TIME',
      '14:30 OVERDUE',
      '15:30 OVERDUE',
    ]);
  });

  test('a job that never reports is missed, even if the planner has not run', async () => {
    const ledger = await withSweep();
    await ledger.moveClockTo('13:05');
    expect(await ledger.decide()).toEqual([`sweep/default/${at('13:00')} NOT_STARTED ALERT`]);
  });

  test('a success within the grace is on time, a later one is late, and both restart the clock', async () => {
    const ledger = await withSweep();
    for (const time of ['13:05', '14:20']) await succeedAt(ledger, time);
    await ledger.advanceTo('15:20');
    expect(await history(ledger)).toEqual(['13:00 ON_TIME', '14:05 LATE', '15:20 PENDING']);
  });

  test('a window that opens while the work runs is superseded by its success', async () => {
    const ledger = await withSweep({ lease: '10m' });
    const attemptKey = newAttemptKey();
    await ledger.advanceTo('12:58');
    await ledger.start('sweep', { attemptKey });
    await ledger.advanceTo('13:02');
    await ledger.complete('sweep', { attemptKey });

    expect(await decidedAt(ledger, '14:00')).toEqual([]);
    expect(await ledger.runs()).toMatchObject([{ health: 'ON_TIME' }, { excuse: 'SUPERSEDED' }]);
  });

  test('a retry saves the run that failed, and a skip restarts the clock too', async () => {
    const ledger = await withSweep();
    await ledger.advanceTo('12:10');
    await ledger.fail('sweep');
    await succeedAt(ledger, '12:12');
    await ledger.advanceTo('13:00');
    await ledger.skip('sweep');

    expect(await decidedAt(ledger, '13:59')).toEqual([]);
    expect(await history(ledger)).toEqual(['12:10 ON_TIME', '13:00 EXCUSED']);
  });

  test('each cohort has its own clock, and only the silent one is rolled back', async () => {
    const ledger = await withSweep({ cohorts: ['a', 'b'], experiment: 'loot' });
    await succeedAt(ledger, '12:10', 'b');
    await succeedAt(ledger, '12:50', 'a');
    await succeedAt(ledger, '13:12', 'a');

    expect(await decidedAt(ledger, '13:15')).toEqual([
      `sweep/b/${at('13:10')} NOT_STARTED ROLLBACK`,
    ]);
    expect((await ledger.gate('loot', 'a')).signal).toBe('ADVANCE');
  });

  test('an outage at any time since the last success freezes, as a report may have been lost in it', async () => {
    const ledger = await withSweep({ experiment: 'loot' });
    await ledger.advanceTo('12:29');
    await ledger.restartAt('12:31');
    expect(await decidedAt(ledger, '13:05')).toEqual([
      `sweep/default/${at('13:00')} NOT_STARTED FREEZE`,
    ]);
  });

  test('a success does not hide the windows that an outage left unwritten', async () => {
    const ledger = await withSweep();
    await ledger.restartAt('14:30');
    await ledger.complete('sweep');
    expect(await history(ledger)).toEqual(['13:00 OVERDUE', '14:00 LATE']);
  });

  test('a delayed success counts from its true time, and an older one does not turn the clock back', async () => {
    const ledger = await withSweep();
    await ledger.advanceTo('13:03');
    for (const finishedAt of ['12:50', '12:20']) {
      await ledger.complete('sweep', {
        times: { sentAt: at('13:03'), finishedAt: at(finishedAt) },
      });
    }
    expect(await decidedAt(ledger, '13:54')).toEqual([]);
    expect(await decidedAt(ledger, '13:55')).toEqual([
      `sweep/default/${at('13:50')} NOT_STARTED ALERT`,
    ]);
  });

  test('an edit keeps the clock, unless it changes the schedule, and a removal stops it', async () => {
    const ledger = await withSweep();
    await ledger.advanceTo('12:30');
    await ledger.define({ name: 'sweep', revision: 'v2' });
    expect(await decidedAt(ledger, '13:05')).toHaveLength(1);

    await ledger.define({ name: 'sweep', schedule: { within: '2h' }, reason: 'It is slower.' });
    expect(await decidedAt(ledger, '15:09')).toEqual([]);
    await ledger.gql('mutation { removeJob(name: "sweep", reason: "Retired.") { name } }');
    expect(await decidedAt(ledger, '20:00')).toEqual([]);
  });

  test('a window that opens at the very moment of a resume is not owed, as its worker was halted', async () => {
    const ledger = await withSweep({ experiment: 'loot' });
    await ledger.rollBack('loot', 'default');
    await ledger.advanceTo('13:00');
    await ledger.resume('loot', 'default');

    expect(await decidedAt(ledger, '13:59')).toEqual([]);
    expect(await decidedAt(ledger, '14:05')).toHaveLength(1);
  });

  test('it cannot be combined with a fixed schedule', async () => {
    await expect(withSweep({ schedule: { within: '1h', every: '5m' } })).rejects.toThrow(
      'within cannot be combined with cron',
    );
  });
});
