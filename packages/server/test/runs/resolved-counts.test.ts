import { describeLedger } from '@runledger/test-support/test-ledger';
import { incidents } from '../helpers/alerts.ts';
import { FIRST, syncId, withSync } from '../helpers/sample-jobs.ts';

const COMMITTED = { id: syncId('12:00'), committed: true, reason: 'Found.' };
const sent = (count?: number) => (count === undefined ? {} : { counts: { sent: count } });

describeLedger('a worker that reports its commit after a resolution', (open) => {
  async function resolved(atTimeout?: number, found?: number) {
    const ledger = await withSync(open(), { experiment: 'loot', atLeast: { sent: 5 } });
    await ledger.start('sync', FIRST);
    await ledger.timeOut('sync', { ...FIRST, ...sent(atTimeout) });
    await ledger.resolve({ ...COMMITTED, ...sent(found) });
    return ledger;
  }

  test.each([
    { atTimeout: undefined, found: 7, reported: 9, state: 'SUCCEEDED', kept: 9 },
    { atTimeout: 2, found: undefined, reported: 9, state: 'SUCCEEDED', kept: 9 },
    { atTimeout: undefined, found: 1, reported: 2, state: 'FAILED', kept: 2 },
    { atTimeout: undefined, found: 7, reported: 2, state: 'SUCCEEDED', kept: 2 },
    { atTimeout: undefined, found: 7, reported: undefined, state: 'SUCCEEDED', kept: 7 },
  ])(
    'leaves the count $kept if it reports $reported, and the resolution found $found',
    async ({ atTimeout, found, reported, state, kept }) => {
      const ledger = await resolved(atTimeout, found);
      const run = await ledger.complete('sync', { ...FIRST, ...sent(reported) });
      expect(run).toMatchObject({ state, ...sent(kept) });
    },
  );

  test('opens an incident if its counts are too low, although the success is final', async () => {
    const ledger = await resolved();
    const openIncidents = async () => (await incidents(ledger)).filter((each) => each.failingCount);
    expect(await openIncidents()).toEqual([]);

    await ledger.complete('sync', { ...FIRST, ...sent(2) });
    expect(await openIncidents()).toMatchObject([
      { cohorts: [{ status: 'FAILING', errorCode: 'INCOMPLETE' }] },
    ]);
  });

  test('does not change its counts with a second report', async () => {
    const ledger = await resolved(undefined, 7);
    await ledger.complete('sync', { ...FIRST, ...sent(9) });
    expect(await ledger.complete('sync', { ...FIRST, ...sent(1) })).toMatchObject(sent(9));
  });

  test('is named as the source of the counts that a repeated resolution contradicts', async () => {
    const ledger = await resolved(undefined, 7);
    await ledger.complete('sync', { ...FIRST, ...sent(9) });
    await expect(ledger.resolve({ ...COMMITTED, ...sent(7) })).rejects.toThrow(
      'already reported by its worker as committed, with the counts {"sent":9}',
    );
  });
});
