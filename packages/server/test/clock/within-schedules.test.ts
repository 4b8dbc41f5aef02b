import { at, describeLedger } from '@runledger/test-support/test-ledger';
import { FIRST } from '../helpers/sample-jobs.ts';
import { decidedAt, withSweep } from '../helpers/within.ts';
import { setAhead, summary, watch } from '../helpers/wrong-clock.ts';

describeLedger('a `within` schedule after a clock that was ahead', (open) => {
  describe.each(['30s', '2h', '3650d'])('by %s', (error) => {
    test('the period that was running ends at its true time', async () => {
      const ledger = await withSweep(open);
      await ledger.advanceTo('12:10');
      await ledger.complete('sweep');
      await (await setAhead(ledger, error)).setRight();

      expect(await summary(ledger)).toEqual(['12:10 ON_TIME']);
      expect((await ledger.gate('loot')).signal).toBe('ADVANCE');
      expect(await decidedAt(ledger, '13:14:59')).toEqual([]);
      expect(await decidedAt(ledger, '13:15')).toEqual([expect.stringContaining('13:10')]);
    });

    test('a success under the wrong clock starts a period at its true time', async () => {
      const ledger = await withSweep(open);
      const clock = await setAhead(ledger, error);
      await clock.runUntil('12:20');
      await ledger.complete('sweep');
      await clock.runUntil('13:10');
      await clock.setRight();

      expect(await watch(ledger)).toEqual([]);
      expect((await summary(ledger)).filter((run) => !run.endsWith('SUPERSEDED'))).toEqual([
        '12:20 ON_TIME',
      ]);
      expect((await ledger.gate('loot')).signal).toBe('ADVANCE');
      expect(await decidedAt(ledger, '14:05')).toHaveLength(1);
    });

    test('work that began before the jump counts from its true end', async () => {
      const ledger = await withSweep(open, { lease: '10m' });
      await ledger.advanceTo('12:30');
      await ledger.start('sweep', FIRST);
      const clock = await setAhead(ledger, error);
      await clock.runUntil('12:31');
      await ledger.complete('sweep', FIRST);
      await clock.runUntil('13:10');
      await clock.setRight();

      expect(await watch(ledger)).toEqual([]);
      expect((await ledger.runs())[0]).toMatchObject({
        health: 'ON_TIME',
        finishedAt: at('12:31'),
      });
      expect((await ledger.gate('loot')).signal).toBe('ADVANCE');
      expect(await decidedAt(ledger, '14:05')).toHaveLength(1);
    });

    test('running work still blocks another start', async () => {
      const ledger = await withSweep(open);
      await ledger.advanceTo('12:10');
      const clock = await setAhead(ledger, error);
      await ledger.start('sweep', FIRST);
      await clock.setRight();

      expect(await ledger.start('sweep')).toMatchObject({
        status: 'HELD',
        run: { window: at('12:10') },
      });
    });
  });
});
