import { describeOnPostgres, emptyPostgres } from '@runledger/test-support/databases';
import { startServer, startWatchdog } from '@runledger/test-support/runledger';
import { until } from '@runledger/test-support/until';
import { TEST_TIMEOUT_MS } from './rounds.ts';

describeOnPostgres('one of two servers that stalls with a report unread', () => {
  it(
    'is known to the other before it decides, so the cohort is frozen and not rolled back',
    async () => {
      const settings = { RUNLEDGER_DATABASE_URL: (await emptyPostgres()).url };
      const [serving, stalled] = await Promise.all([startServer(settings), startServer(settings)]);
      const { admin } = serving;
      await startWatchdog(serving.url, await serving.keyFor('WATCHDOG'));
      await admin.define({ name: 'rewards', grace: '1s', experiment: 'loot' });

      // With this grace, the deadline passes before the stall is long enough to be an outage.
      process.kill(stalled.pid, 'SIGSTOP');
      const key = { job: 'rewards', window: (await admin.gql('{ now }')).now };
      const report = stalled.admin.complete(key);
      const { id } = await admin.expect(key);
      const decision = await until(async () => (await admin.run(id)).decision);
      expect(decision).toMatchObject({ action: 'FREEZE', duringOutage: true });
      expect((await admin.outages())[0].cause).toBe('NO_HEARTBEAT');

      process.kill(stalled.pid, 'SIGCONT');
      // PostgreSQL ends a transaction that a stall has left open, and its reports are sent again.
      await report.catch(() => admin.complete(key));
      expect((await admin.run(id)).state).toBe('SUCCEEDED');
      expect(await admin.events({ types: ['COHORT_ROLLED_BACK'] })).toEqual([]);
    },
    TEST_TIMEOUT_MS,
  );
});
