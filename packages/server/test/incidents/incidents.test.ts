import { defineRewards, keyOf, succeedAt } from '@runledger/test-support/rollout';
import { at, describeLedger } from '@runledger/test-support/test-ledger';
import { incidents, messages, messageTypes, watchUntil, withChat } from '../helpers/alerts.ts';
import { defineSync, FIRST, refusal, removeJob, syncAt, syncId } from '../helpers/sample-jobs.ts';

const [OPENED, UPDATED, RESOLVED] = ['incident.opened', 'incident.updated', 'incident.resolved'];

describeLedger('incidents', (open) => {
  const withJob = async (define: typeof defineSync, fields?: object) => {
    const ledger = await withChat(open());
    await define(ledger, fields);
    return ledger;
  };

  test('a first breach opens an incident, and its message says what was observed', async () => {
    const ledger = await withJob(defineRewards, { revision: 'r7' });
    await watchUntil(ledger, '12:01:59.999');
    expect(await incidents(ledger)).toEqual([]);

    await watchUntil(ledger, '12:02');
    const observed = { cohort: 'a', window: at('12:00'), finding: 'NOT_STARTED', revision: 'r7' };
    const incident = { job: 'rewards', action: 'ROLLBACK', resolvedAt: null, cohorts: [observed] };
    expect(await incidents(ledger)).toMatchObject([{ ...incident, openedAt: at('12:02') }]);
    expect(await messages(ledger)).toMatchObject([{ type: OPENED, incident }]);
  });

  test('opening, updating and resolving an incident each emit an event that links to it', async () => {
    const ledger = await withJob(defineSync, { cohorts: ['a', 'b'], grace: '2m' });
    await succeedAt(ledger, '12:00', 'b', 'sync');
    await watchUntil(ledger, '12:02');
    await watchUntil(ledger, '12:07');
    await succeedAt(ledger, '12:10', 'a', 'sync');
    expect(await incidents(ledger)).toMatchObject([
      { cohortCount: 2, failingCount: 1, breachCount: 3, resolvedAt: null },
    ]);
    await succeedAt(ledger, '12:11', 'b', 'sync');

    expect(await messageTypes(ledger)).toEqual([OPENED, UPDATED, RESOLVED]);
    const { events } = await ledger.gql(`{
      events(filter: { types: [INCIDENT_OPENED, INCIDENT_UPDATED, INCIDENT_RESOLVED] }) {
        edges { node { type at incident { resolvedAt } } } } }`);
    const incident = { resolvedAt: at('12:11') };
    expect(events.edges.map(({ node }: any) => node)).toEqual([
      { type: 'INCIDENT_OPENED', at: at('12:02'), incident },
      { type: 'INCIDENT_UPDATED', at: at('12:07'), incident },
      { type: 'INCIDENT_RESOLVED', at: at('12:11'), incident },
    ]);
  });

  test('shadow mode opens no incident, and a job with a tolerance opens one only past it', async () => {
    const ledger = await withJob(defineRewards, { mode: 'SHADOW' });
    await defineSync(ledger, { grace: '2m', tolerance: 1 });
    await ledger.advanceTo('12:00');
    await Promise.all([ledger.fail('rewards'), ledger.fail('sync')]);
    await watchUntil(ledger, '12:02');
    expect(await incidents(ledger)).toEqual([]);

    await watchUntil(ledger, '12:07');
    expect(await incidents(ledger)).toMatchObject([{ job: 'sync' }]);
  });

  test('work that still has time does not use up the tolerance for a later failure', async () => {
    const ledger = await withJob(defineRewards, { grace: '12m', lease: '1h', tolerance: 1 });
    await ledger.advanceTo('12:00');
    await ledger.start('rewards');
    await ledger.advanceTo('12:05');
    await ledger.fail('rewards');
    expect(await incidents(ledger)).toEqual([]);

    await ledger.advanceTo('12:10');
    await ledger.fail('rewards');
    expect(await incidents(ledger)).toMatchObject([{ job: 'rewards' }]);
  });

  test('a failure is notified at once, and its rollback at the deadline', async () => {
    const ledger = await withJob(defineRewards);
    await ledger.advanceTo('12:00');
    await ledger.timeOut('rewards');
    expect(await messageTypes(ledger)).toEqual([OPENED]);
    expect((await ledger.gate('loot')).signal).toBe('WAIT');

    await watchUntil(ledger, '12:02');
    expect(await messages(ledger)).toMatchObject([
      { incident: { action: 'ALERT', cohorts: [{ state: 'UNCERTAIN' }] } },
      { type: UPDATED, incident: { action: 'ROLLBACK' } },
    ]);
  });

  test('a failure and then its deadline are one incident that keeps the error code', async () => {
    const ledger = await withJob(defineSync);
    await ledger.advanceTo('12:00');
    await ledger.fail('sync', { errorCode: 'DISK_FULL' });

    expect(await watchUntil(ledger, '12:07')).toEqual([`${syncId('12:00')} FAILED ALERT`]);
    expect(await incidents(ledger)).toMatchObject([
      { cohorts: [{ finding: 'FAILED', errorCode: 'DISK_FULL' }] },
    ]);
    await watchUntil(ledger, '12:12');
    expect(await incidents(ledger)).toMatchObject([{ cohorts: [{ errorCode: 'DISK_FULL' }] }]);
    expect(await messageTypes(ledger)).toEqual([OPENED]);
  });

  test('failures that are retried until one succeeds in time notify nobody', async () => {
    const ledger = await withJob(defineSync, { schedule: { every: '1h' }, grace: '15m' });
    for (const time of ['12:01', '12:02']) {
      await ledger.advanceTo(time);
      await ledger.fail('sync', { willRetry: true });
    }
    await succeedAt(ledger, '12:04', 'default', 'sync');
    await watchUntil(ledger, '12:15');

    expect(await ledger.runs()).toMatchObject([{ health: 'ON_TIME', attempts: [{}, {}, {}] }]);
    expect([await incidents(ledger), await messageTypes(ledger)]).toEqual([[], []]);
  });

  test('a new start neither hides a run that never finishes nor resolves its incident', async () => {
    const ledger = await withJob(defineSync, { grace: '10m' });
    for (const time of ['12:00', '12:05', '12:10']) {
      await ledger.advanceTo(time);
      await ledger.start('sync', { plain: true });
    }
    expect(await watchUntil(ledger, '12:10:15')).toEqual([`${syncId('12:00')} UNFINISHED ALERT`]);
    await ledger.advanceTo('12:15');
    await ledger.start('sync', { plain: true });

    expect(await incidents(ledger)).toMatchObject([{ resolvedAt: null, failingCount: 1 }]);
    expect(await messageTypes(ledger)).toEqual([OPENED]);
  });

  test('an incident is resolved by a late success for its own window, but not for an older one', async () => {
    const ledger = await withJob(defineSync, { grace: '2m' });
    await watchUntil(ledger, '12:07');
    await ledger.complete(syncAt('12:00'));
    expect(await messageTypes(ledger)).toEqual([OPENED]);
    await ledger.complete(syncAt('12:05'));
    expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED]);

    await watchUntil(ledger, '12:12');
    expect(await incidents(ledger, { open: true })).toMatchObject([{ openedAt: at('12:12') }]);
    expect(await incidents(ledger, { open: false })).toMatchObject([{ resolvedAt: at('12:07') }]);
  });

  test('a breach that falls due after the recovery belongs to the resolved incident', async () => {
    const ledger = await withJob(defineSync);
    await watchUntil(ledger, '12:07');
    await succeedAt(ledger, '12:10', 'default', 'sync');
    expect(await watchUntil(ledger, '12:12')).toEqual([`${syncId('12:05')} NOT_STARTED ALERT`]);

    expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED]);
    expect(await incidents(ledger)).toMatchObject([{ resolvedAt: at('12:10'), breachCount: 2 }]);
  });

  test('a single miss is notified, even if the next window has succeeded by its deadline', async () => {
    const ledger = await withJob(defineSync);
    await succeedAt(ledger, '12:05', 'default', 'sync');
    await watchUntil(ledger, '12:07');
    expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED]);

    await succeedAt(ledger, '12:15', 'default', 'sync');
    await watchUntil(ledger, '12:17');
    expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED, OPENED, RESOLVED]);
  });

  test('under a long grace, misses with a success between them are separate incidents', async () => {
    const ledger = await withJob(defineSync, { grace: '1h' });
    for (const time of ['12:10', '12:20']) await succeedAt(ledger, time, 'default', 'sync');
    for (const time of ['13:00', '13:05', '13:15']) await watchUntil(ledger, time);

    expect(await incidents(ledger)).toMatchObject([{ breachCount: 2 }, { breachCount: 1 }]);
    expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED, OPENED, RESOLVED]);
  });

  test('a rollback that falls due after the recovery opens a new incident', async () => {
    const ledger = await withJob(defineRewards, { grace: '7m' });
    await ledger.advanceTo('12:00');
    await ledger.fail('rewards');
    await succeedAt(ledger, '12:05');
    await watchUntil(ledger, '12:07');

    expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED, OPENED]);
    expect(await incidents(ledger, { open: true })).toMatchObject([{ action: 'ROLLBACK' }]);
  });

  test('an incident stays open while a cohort is rolled back, whatever has succeeded', async () => {
    const ledger = await withJob(defineRewards);
    await ledger.advanceTo('12:00');
    await ledger.start('rewards', FIRST);
    await watchUntil(ledger, '12:02:15');
    await ledger.complete(keyOf('12:00'), FIRST);
    await ledger.advanceTo('12:03');
    expect(await messageTypes(ledger)).toEqual([OPENED]);

    await ledger.resume('loot', 'a');
    expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED]);
  });

  test('a resume alone does not resolve an incident, and a second rollback causes an update', async () => {
    const ledger = await withJob(defineRewards);
    await watchUntil(ledger, '12:02');
    await ledger.resume('loot', 'a');
    await watchUntil(ledger, '12:07');

    expect((await ledger.gate('loot')).signal).toBe('ROLLBACK');
    expect(await messageTypes(ledger)).toEqual([OPENED, UPDATED]);
  });

  test('removing a cohort or a job takes it out of its incident, even if it is rolled back', async () => {
    const ledger = await withJob(defineRewards, { cohorts: ['a', 'b'] });
    await watchUntil(ledger, '12:02');
    await ledger.define({ name: 'rewards', cohorts: ['b'], reason: 'Dropped.' });
    expect(await incidents(ledger)).toMatchObject([
      { resolvedAt: null, cohorts: [{ status: 'REMOVED' }, { status: 'FAILING' }] },
    ]);

    await removeJob(ledger, 'rewards');
    expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED]);
  });

  test('loosening a job with an open incident requires an admin and a reason', async () => {
    const ledger = await withJob(defineSync);
    const worker = await ledger.withKey('WORKER');
    await watchUntil(ledger, '12:07');
    const wider = { name: 'sync', grace: '1h' };

    await expect(worker.define({ ...wider, reason: 'Slow.' })).rejects.toMatchObject(
      refusal('FORBIDDEN', 'open incident'),
    );
    await expect(ledger.define(wider)).rejects.toThrow(/requires a reason/);
    await worker.define({ name: 'sync', grace: '6m' });
    await ledger.define({ ...wider, reason: 'Slow.' });

    await succeedAt(ledger, '12:10', 'default', 'sync');
    await worker.define({ name: 'sync', grace: '2h' });
  });

  test('runs that arrive a steady four hours early suggest the time zone', async () => {
    const ledger = await withJob(defineSync, { schedule: { cron: '0 10 * * *' }, grace: '1h' });
    expect((await ledger.gql('{ job(name: "sync") { nextWindows(count: 1) } }')).job).toEqual({
      nextWindows: [at('2026-06-02T10:00Z')],
    });
    for (const day of ['02', '03']) {
      await succeedAt(ledger, `2026-06-${day}T06:00:20Z`, 'default', 'sync');
      await watchUntil(ledger, `2026-06-${day}T11:00Z`);
    }

    const opened = (await messages(ledger)).filter(({ type }) => type === OPENED);
    expect(opened.map(({ incident }) => incident.steadyOffset)).toEqual([
      null,
      { minutes: -240, utcOffsetMinutes: 240, timezones: expect.arrayContaining(['Asia/Dubai']) },
    ]);
  });

  test('runs that were punctual suggest no time zone', async () => {
    const ledger = await withJob(defineSync, { schedule: { cron: '0 10 * * *' }, grace: '1h' });
    for (const day of ['02', '03'])
      await succeedAt(ledger, `2026-06-${day}T10:00:20Z`, 'default', 'sync');
    await watchUntil(ledger, '2026-06-04T11:00Z');
    expect(await messages(ledger)).toMatchObject([{ incident: { steadyOffset: null } }]);
  });
});
