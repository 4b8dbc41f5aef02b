import { jest } from '@jest/globals';
import { createLedger } from '@runledger/sdk';
import { newAttemptKey } from '@runledger/test-support/api-client';
import { openOnSqlite } from '@runledger/test-support/api-helpers';
import { describeOnPostgres, emptyPostgres } from '@runledger/test-support/databases';
import { startProxy } from '@runledger/test-support/proxy';
import { defineRewards } from '@runledger/test-support/rollout';
import { startServer } from '@runledger/test-support/runledger';
import { stallWrites } from '@runledger/test-support/store-probes';
import { at, openTestLedger } from '@runledger/test-support/test-ledger';
import { until } from '@runledger/test-support/until';
import { parse } from 'graphql';
import { openLedger } from '../../packages/sdk/src/open-ledger.ts';
import { systemRuntime } from '../../packages/sdk/src/runtime.ts';
import { startLoad } from './load.ts';
import { TEST_TIMEOUT_MS, rounds, printSummary } from './rounds.ts';
import { startSubscriber } from './subscriber.ts';

/** The short form speeds up the SDK's timers, so that it need not wait for the real timeouts. */
const TIMER_SPEED_UP = rounds(10, 1);

async function openThroughProxy() {
  const server = await openOnSqlite();
  const proxy = await startProxy(server.url());
  const ledger = openLedger(
    { url: proxy.url, key: server.key, onWarning: () => undefined },
    {
      ...systemRuntime,
      after: (time, callback) => systemRuntime.after(time / TIMER_SPEED_UP, callback),
    },
  );
  return { server, proxy, ledger };
}

describe('a half-open connection to the server', () => {
  it(
    'is replaced when it loses the response to a report, and the report counts once',
    async () => {
      const { server, proxy, ledger } = await openThroughProxy();
      await server.define({ name: 'backup', grace: '1h' });
      const release = await stallWrites(server);
      const waiting = server.internals().waitingWrites;
      const response = ledger.request(
        parse('mutation ($input: CompleteRunInput!) { completeRun(input: $input) { state } }'),
        { input: { run: { job: 'backup', window: at('11:59') }, attemptKey: newAttemptKey() } },
        { retry: true, timeout: Infinity },
      );
      await until(() => server.internals().waitingWrites > waiting);
      proxy.blackholeOpenConnections();
      await release();

      expect(await response).toEqual({ completeRun: { state: 'SUCCEEDED' } });
      expect(await server.runs()).toMatchObject([{ attempts: [{ number: 1 }] }]);
    },
    TEST_TIMEOUT_MS,
  );

  it(
    'is dropped together with all the other pooled connections, not one per retry',
    async () => {
      const server = await openOnSqlite();
      const proxy = await startProxy(server.url());
      const fetchSpy = jest.fn(fetch);
      const ledger = createLedger({ url: proxy.url, key: server.key, fetch: fetchSpy });
      const request = () =>
        ledger.request('{ __typename }', {}, { retry: true, timeout: Infinity });
      await Promise.all(Array.from({ length: 8 }, request));
      proxy.blackholeOpenConnections();
      expect(proxy.blackholedConnections()).toBeGreaterThan(3);
      fetchSpy.mockClear();

      expect(await request()).toEqual({ __typename: 'Query' });
      // A guarded start has time for only three tries.
      expect(fetchSpy.mock.calls.length).toBeLessThanOrEqual(3);
    },
    TEST_TIMEOUT_MS,
  );

  it(
    'is replaced by a subscription, which misses no event',
    async () => {
      const { server, proxy, ledger } = await openThroughProxy();
      const subscriber = await startSubscriber(ledger, server);
      await server.define({ name: 'before', grace: '1h' });
      await until(() => subscriber.received.length === 1);

      proxy.blackholeOpenConnections();
      for (const name of ['during', 'after']) await server.define({ name, grace: '1h' });
      await subscriber.expectNoGap(server);
    },
    TEST_TIMEOUT_MS,
  );
});

describeOnPostgres('one of two servers that is cut off from the database', () => {
  it('records an outage when it reconnects', async () => {
    const serving = await openTestLedger(await emptyPostgres());
    const { url } = serving.database as { url: string };
    const proxy = await startProxy(url);
    const proxiedUrl = Object.assign(new URL(url), { port: proxy.port });
    const cutOff = await openTestLedger({ url: proxiedUrl.href }, serving.clock);
    await defineRewards(serving);
    await serving.advanceTo('12:00');
    await cutOff.internals().heartbeat();

    proxy.cut();
    serving.clock.now += 3000;
    await expect(cutOff.start('rewards')).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    proxy.forwardTo(url);
    await until(() =>
      cutOff
        .internals()
        .heartbeat()
        .then(
          () => true,
          () => false,
        ),
    );

    expect(await serving.outages()).toMatchObject([
      { startedAt: at('12:00'), cause: 'NO_HEARTBEAT' },
    ]);
  });
});

describeOnPostgres('half-open connections to the database', () => {
  // A proxy answers TCP's probes, so this can show only that PostgreSQL has been told to send them.
  it('are probed by PostgreSQL while they hold the write lock', async () => {
    const ledger = await openTestLedger(await emptyPostgres());
    const settings = `select current_setting('tcp_keepalives_idle') as idle,
      current_setting('tcp_user_timeout') as timeout`;
    expect(await ledger.internals().write((tx) => tx.sql(settings))).toEqual([
      { idle: '5', timeout: '15000' },
    ]);
  });

  it(
    'are all replaced by a server under load, which loses nothing and can still stop',
    async () => {
      const url = new URL((await emptyPostgres()).url);
      const proxy = await startProxy(url.href);
      url.port = String(proxy.port);
      if (TIMER_SPEED_UP > 1) url.searchParams.set('query_timeout', '8000');
      const server = await startServer({ RUNLEDGER_DATABASE_URL: url.href });
      const load = await startLoad(server);
      const recoveries: number[] = [];

      while (recoveries.length < rounds(1, 3)) {
        await load.untilMoreAcknowledged(50);
        await Promise.all(Array.from({ length: 20 }, server.admin.outages)); // Fills the pool.
        const began = Date.now();
        proxy.blackholeOpenConnections();
        await load.untilMoreAcknowledged(50);
        recoveries.push(Date.now() - began);
        await until(() => proxy.blackholedConnections() === 0);
      }

      await load.expectAllStoredIn(server.admin);
      expect(await server.admin.outages()).not.toEqual([]);
      expect(await server.kill('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
      printSummary({ recoveries, stored: load.acknowledged.length });
    },
    TEST_TIMEOUT_MS,
  );
});
