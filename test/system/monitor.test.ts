// When the ledger or its watchdog stops working, someone is told or the watchdog is replaced.
import { createApiClient } from '@runledger/test-support/api-client';
import { temporaryFolder } from '@runledger/test-support/databases';
import { startManualClockServer } from '@runledger/test-support/manual-clock-server';
import { startReceiver } from '@runledger/test-support/receivers';
import { ADMIN_KEY, runledger } from '@runledger/test-support/runledger';
import { until } from '@runledger/test-support/until';

async function startUp(webhookUrl: string, folder = temporaryFolder()) {
  const up = runledger('up', {
    RUNLEDGER_DATA_DIR: folder,
    RUNLEDGER_ADMIN_KEY: ADMIN_KEY,
    RUNLEDGER_WEBHOOK_URL: webhookUrl,
  });
  const { url } = await up.waitForLog('ledger ready');
  const { pid: watchdogPid } = await up.waitForLog('watching');
  return { ...up, watchdogPid, admin: createApiClient(() => url, ADMIN_KEY) };
}

describe('runledger up', () => {
  it('is announced when it dies and when it is back, but not on Ctrl-C', async () => {
    const [receiver, folder] = [await startReceiver(), temporaryFolder()];

    await (await startUp(receiver.url, folder)).kill('SIGKILL');
    expect(receiver.types()).toEqual(['ledger.unreachable']);

    const restarted = await startUp(receiver.url, folder);
    await receiver.nth(2);
    await restarted.signalGroup('SIGINT');
    expect(receiver.types()).toEqual(['ledger.unreachable', 'ledger.recovered']);

    // Closing a terminal sends SIGHUP to both processes.
    await (await startUp(receiver.url, folder)).signalGroup('SIGHUP');
    expect(receiver.types().slice(2)).toEqual(['ledger.unreachable']);
    expect(new Set(receiver.requests.map(({ body }) => body.data.thread)).size).toBe(1);
  });

  it('is announced even if a service manager then stops the watchdog', async () => {
    const receiver = await startReceiver((response, nth) =>
      response.writeHead(nth === 1 ? 503 : 200).end(),
    );
    const up = await startUp(receiver.url);

    void up.kill('SIGKILL');
    await receiver.nth(1);
    await up.signalGroup('SIGTERM');
    expect(up.logs('delivered')).toMatchObject([{ type: 'ledger.unreachable', try: 2 }]);
  });

  it('replaces a watchdog that hangs with one that announces what was missed', async () => {
    const receiver = await startReceiver();
    const up = await startUp(receiver.url);

    process.kill(up.watchdogPid, 'SIGSTOP');
    await up.admin.define({ name: 'backup', schedule: { every: '1s' }, grace: '1s' });

    expect((await receiver.nth(1)).body).toMatchObject({ type: 'incident.opened' });
    const replacement = await up.waitForLog('watching', 2);
    expect(up.group().sort()).toEqual([up.pid, replacement.pid].sort());
    expect(up.logs('watchdog has stopped checking in, killing it')).toHaveLength(1);

    await up.kill('SIGTERM');
    expect(receiver.types()).not.toContain('ledger.unreachable');
  });
});

test('a watchdog for other jobs announces an undecided breach without naming its job', async () => {
  const [server, receiver] = await Promise.all([startManualClockServer(), startReceiver()]);
  const { admin } = server;
  const { secret } = await admin.createKey({ name: 'a', role: 'WATCHDOG', jobs: ['billing-*'] });
  const limited = await server.startWatchdog({
    RUNLEDGER_KEY: secret,
    RUNLEDGER_WEBHOOK_URL: receiver.url,
  });
  const advanceUntil = (messages: number) =>
    until(async () => {
      await server.advance(1000);
      return receiver.requests.length >= messages;
    });
  await admin.define({ name: 'payroll', grace: '1s' });
  await admin.expect({ job: 'payroll', window: server.now() });

  await server.advance(60_000);
  await advanceUntil(1);
  await server.startWatchdog();
  await advanceUntil(2);

  expect(receiver.types()).toEqual(['ledger.undecided', 'ledger.caught_up']);
  expect(JSON.stringify([receiver.requests, limited.output])).not.toContain('payroll');
});
