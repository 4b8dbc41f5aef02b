import {
  announceAt,
  confirmTarget,
  leaseTarget,
  removeTarget,
  reportTarget,
  withTarget,
} from '@runledger/test-support/targets';
import { at, describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { breakJob, drain, messageTypes, nodes, register, withChat } from '../helpers/alerts.ts';

/** Oldest first. */
const notices = async (ledger: TestLedger) =>
  nodes(
    (
      await ledger.gql(`{ deliveries { edges { node { notification { type
        target { name experiment since pendingRollbacks pendingResumes cohorts lastError alive removed } } } } } }`)
    ).deliveries,
  )
    .map(({ notification: { type, target } }) => ({ type, ...target }))
    .reverse();

describeLedger('alerts about a target', (open) => {
  test('the channels are told once after a minute, and again when it is applied', async () => {
    const ledger = await withChat(withTarget(open()));
    await ledger.rollBack('loot', 'a');
    await reportTarget(ledger, await leaseTarget(ledger), { error: 'Unleash answered 503.' });
    await announceAt(ledger, '11:59:59.999');
    expect(await notices(ledger)).toEqual([]);

    await announceAt(ledger, '12:00');
    await ledger.rollBack('loot', 'b');
    await announceAt(ledger, '12:10');
    await confirmTarget(ledger);
    await announceAt(ledger, '12:20');
    const about = { name: 'flags', experiment: 'loot', since: at('11:59'), removed: false };
    expect(await notices(ledger)).toMatchObject([
      {
        ...about,
        type: 'target.unconfirmed',
        pendingRollbacks: 1,
        cohorts: ['a'],
        lastError: 'Unleash answered 503.',
      },
      { ...about, type: 'target.confirmed', pendingRollbacks: 0, lastError: null },
    ]);
  });

  test('they are told although no watchdog serves the target, and when it is removed', async () => {
    const ledger = await withChat(withTarget(open()));
    await ledger.moveClockTo('12:00');
    await ledger.rollBack('loot', 'a');
    await announceAt(ledger, '12:01');
    await removeTarget(ledger);
    expect(await notices(ledger)).toMatchObject([
      { type: 'target.unconfirmed', alive: false, lastError: null },
      { type: 'target.confirmed', removed: true },
    ]);
  });

  test('they are told of an unconfirmed resume, and a resume does not end an alert', async () => {
    const ledger = await withChat(withTarget(open()));
    await ledger.rollBack('loot', 'a');
    await confirmTarget(ledger);
    await ledger.resume('loot', 'a');
    await announceAt(ledger, '11:59');
    await announceAt(ledger, '12:00');
    await ledger.rollBack('loot', 'a');
    await announceAt(ledger, '12:00:01');
    await ledger.resume('loot', 'a');
    await announceAt(ledger, '12:05');
    expect(await notices(ledger)).toMatchObject([
      { type: 'target.unconfirmed', pendingRollbacks: 0, pendingResumes: 1 },
    ]);
  });

  test('a rollback that is confirmed in time sends nothing', async () => {
    const ledger = await withChat(withTarget(open()));
    await ledger.rollBack('loot', 'a');
    await announceAt(ledger, '11:59:50');
    await confirmTarget(ledger);
    await announceAt(ledger, '12:05');
    expect(await notices(ledger)).toEqual([]);
  });

  test('they reach every channel that hears of rollbacks, even one that is added late', async () => {
    const ledger = await withTarget(open());
    await ledger.rollBack('loot', 'a');
    await announceAt(ledger, '12:00');
    await register(
      ledger,
      { name: 'pager', routes: [{ types: ['incident.opened'] }] },
      { name: 'cohorts', routes: [{ types: ['cohort.rolled_back'] }] },
      { name: 'outages', routes: [{ types: ['ledger.outage'] }] },
      { name: 'other-team', routes: [{ jobs: ['billing'] }] },
    );
    await announceAt(ledger, '12:01');
    await confirmTarget(ledger);

    for (const channel of ['pager', 'cohorts']) {
      expect(await messageTypes(ledger, channel)).toEqual([
        'target.unconfirmed',
        'target.confirmed',
      ]);
    }
    for (const channel of ['outages', 'other-team'])
      expect(await messageTypes(ledger, channel)).toEqual([]);
  });
});

describeLedger('a message about a change that a target has yet to confirm', (open) => {
  const types = ['cohort.rolled_back', 'cohort.resumed', 'incident.opened'];
  const setUp = () => withChat(withTarget(open()), { routes: [{ types }] });

  test('waits for the confirmation, while a message about something else does not', async () => {
    const ledger = await setUp();
    await ledger.rollBack('loot', 'a');
    await breakJob(ledger, 'backup');
    expect(await drain(ledger)).toEqual(['incident.opened']);
    await confirmTarget(ledger);
    expect(await drain(ledger)).toEqual(['cohort.rolled_back']);

    await ledger.resume('loot', 'a');
    expect(await drain(ledger)).toEqual([]);
    await confirmTarget(ledger);
    expect(await drain(ledger)).toEqual(['cohort.resumed']);
  });

  test('waits three seconds at most, and the next does not wait for the late target', async () => {
    const ledger = await setUp();
    await ledger.rollBack('loot', 'a');
    await ledger.moveClockTo('11:59:02.999');
    expect(await drain(ledger)).toEqual([]);
    await ledger.moveClockTo('11:59:03');
    await ledger.rollBack('loot', 'b');
    expect(await drain(ledger)).toEqual(['cohort.rolled_back', 'cohort.rolled_back']);
  });

  test('does not wait for a target that is failing', async () => {
    const ledger = await setUp();
    await ledger.rollBack('loot', 'a');
    await reportTarget(ledger, await leaseTarget(ledger), { error: 'Unleash answered 503.' });
    expect(await drain(ledger)).toEqual(['cohort.rolled_back']);
  });

  test('does not wait for a target that has no watchdog', async () => {
    const ledger = await setUp();
    await ledger.moveClockTo('12:00:01');
    await ledger.rollBack('loot', 'a');
    expect(await drain(ledger)).toEqual(['cohort.rolled_back']);
  });
});
