import { codeOf, numbered } from '@runledger/test-support/api-helpers';
import { defineRewards } from '@runledger/test-support/rollout';
import {
  confirmTarget,
  enforcementOfHolds,
  leaseTarget,
  listTargets,
  refreshLease,
  registerTarget,
  removeTarget,
  reportTarget,
  withTarget,
} from '@runledger/test-support/targets';
import { describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { watchUntil } from '../helpers/alerts.ts';
import { setAhead } from '../helpers/wrong-clock.ts';

/** Checks that the target becomes due at exactly that time, and resolves to its lease. */
async function expectDueAt(ledger: TestLedger, time: string) {
  await ledger.moveClockTo(new Date(Date.parse(`2026-06-01T${time}Z`) - 1).toISOString());
  expect(await leaseTarget(ledger)).toBeUndefined();
  await ledger.moveClockTo(time);
  const lease = await leaseTarget(ledger);
  expect(lease).toBeDefined();
  return lease;
}

describeLedger('leasing a target', (open) => {
  test('it is due at once after a change or on request, and otherwise every 30 s', async () => {
    const ledger = await withTarget(open());
    await reportTarget(ledger, await expectDueAt(ledger, '11:59:30'));
    await ledger.freeze('loot', 'a');
    expect(await leaseTarget(ledger)).toBeUndefined();
    await ledger.rollBack('loot', 'a');
    expect(await confirmTarget(ledger)).toBe(true);
    await registerTarget(ledger, {}, true);
    expect(await confirmTarget(ledger)).toBe(true);
  });

  test('a rollback that replaces another between two polls is noticed', async () => {
    const ledger = await withTarget(open());
    await ledger.rollBack('loot', 'a');
    await confirmTarget(ledger);
    await ledger.resume('loot', 'a');
    await ledger.rollBack('loot', 'b');
    expect((await leaseTarget(ledger)).experiments[0].rolledBack).toEqual(['b']);
  });

  test('one watchdog holds it at a time, and one that lost it confirms nothing', async () => {
    const ledger = await withTarget(open());
    await ledger.rollBack('loot', 'a');
    const stalled = await leaseTarget(ledger);
    await ledger.rollBack('loot', 'b');

    const current = await expectDueAt(ledger, '11:59:25');
    expect(current.version).toBeGreaterThan(stalled.version);
    expect(await refreshLease(ledger, stalled)).toBeNull();
    expect(await reportTarget(ledger, stalled)).toBe(false);
    expect(await enforcementOfHolds(ledger)).toMatchObject({ a: [{ state: 'PENDING' }] });

    // The stalled one may have written last, so the target is checked again at once.
    expect(await reportTarget(ledger, current)).toBe(true);
    expect(await confirmTarget(ledger)).toBe(true);
  });

  test('a watchdog that lost the response does not wait for its own lease', async () => {
    const ledger = await withTarget(open());
    await ledger.rollBack('loot', 'a');
    await leaseTarget(ledger, {}, 'one');
    expect(await leaseTarget(ledger, {}, 'another')).toBeUndefined();
    expect(await reportTarget(ledger, await leaseTarget(ledger, {}, 'one'))).toBe(true);
    expect(await leaseTarget(ledger, {}, 'one')).toBeUndefined();
  });

  test('a refreshed lease has the newest state', async () => {
    const ledger = await withTarget(open());
    await ledger.rollBack('loot', 'a');
    const first = await leaseTarget(ledger);
    await ledger.resume('loot', 'a');
    const refreshed = await refreshLease(ledger, first);
    expect(refreshed.experiments[0].rolledBack).toEqual([]);
    await reportTarget(ledger, refreshed);
    expect(await listTargets(ledger)).toMatchObject([{ state: 'APPLIED' }]);
  });

  test('failures back off, Retry-After holds even for a change, and checks are then frequent', async () => {
    const ledger = await withTarget(open());
    const error = 'No answer in time.';
    await reportTarget(ledger, await expectDueAt(ledger, '11:59:30'), { error });
    await reportTarget(ledger, await expectDueAt(ledger, '11:59:31'), { error });
    await reportTarget(ledger, await expectDueAt(ledger, '11:59:33'), { error, retryAfter: '27s' });
    await ledger.rollBack('loot', 'a');
    await reportTarget(ledger, await expectDueAt(ledger, '12:00:00'));
    await reportTarget(ledger, await expectDueAt(ledger, '12:00:05'));

    await ledger.moveClockTo('12:02');
    await confirmTarget(ledger);
    await expectDueAt(ledger, '12:02:30');
  });

  test('a repeated report changes nothing', async () => {
    const ledger = await withTarget(open());
    const lease = await expectDueAt(ledger, '11:59:30');
    await reportTarget(ledger, lease);
    expect(await reportTarget(ledger, lease, { error: 'Too late.' })).toBe(false);
    expect(await listTargets(ledger)).toMatchObject([{ state: 'APPLIED' }]);
    await expectDueAt(ledger, '12:00:00');
  });

  test('versions keep rising after a removal and after a clock correction', async () => {
    const ledger = await withTarget(open());
    const first = await expectDueAt(ledger, '11:59:30');
    await removeTarget(ledger);
    await ledger.moveClockTo('12:00');
    await registerTarget(ledger);
    const second = await leaseTarget(ledger);
    await reportTarget(ledger, second);

    const clock = await setAhead(ledger, '3h');
    const third = await leaseTarget(ledger);
    await reportTarget(ledger, third);
    await clock.setRight();
    await ledger.moveClockTo('12:01');
    const fourth = await leaseTarget(ledger);

    const versions = [first, second, third, fourth].map(({ version }) => version);
    expect([...new Set(versions)].sort((a, b) => a - b)).toEqual(versions);
  });

  test('a ledger that knows none of its experiments does not lease it', async () => {
    const ledger = await open();
    const both = { experiments: ['lot', 'loot'] };
    await registerTarget(ledger, both);
    expect(await leaseTarget(ledger, both)).toBeUndefined();

    await defineRewards(ledger);
    expect(await confirmTarget(ledger, both)).toBe(true);
    expect(await listTargets(ledger)).toMatchObject([{ unknownExperiments: ['lot'] }]);
  });

  test("a limited key gets all of an experiment's rollbacks, or no lease", async () => {
    const ledger = await withTarget(open());
    await defineRewards(ledger, { name: 'drops', cohorts: ['hidden'] });
    expect(await watchUntil(ledger, '12:02')).toEqual([expect.stringContaining('ROLLBACK')]);

    const outsider = await ledger.withKey('WATCHDOG', ['billing']);
    await ledger.define({ name: 'billing', grace: '1h', experiment: 'bills', cohorts: ['a'] });
    expect(await leaseTarget(outsider)).toBeUndefined();
    expect(await listTargets(outsider)).toEqual([]);
    expect(await codeOf(registerTarget(outsider))).toBe('FORBIDDEN');
    expect(await codeOf(registerTarget(outsider, { experiments: ['bills'] }))).toBe('FORBIDDEN');

    const lease = await leaseTarget(await ledger.withKey('WATCHDOG', ['rewards']));
    expect(lease.experiments[0].rolledBack).toEqual(['hidden']);
    expect(await refreshLease(outsider, lease)).toBeNull();
  });

  test.each([
    [{ name: 'a b' }, /name may contain only/],
    [{ experiments: [] }, /experiments must be from 1 to 100/],
    [{ experiments: numbered(101) }, /experiments must be from 1 to 100/],
    [{ recheckEvery: '10ms' }, /recheckEvery must be at least 1s/],
  ])('a bad registration is refused with its cause (%#)', async (changes, message) => {
    await expect(registerTarget(await open(), changes)).rejects.toThrow(message);
  });
});
