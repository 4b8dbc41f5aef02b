import { once } from 'node:events';
import { connect } from 'node:net';
import { enqueue } from '@runledger/test-support/store-probes';
import {
  ADMIN_KEY,
  at,
  describeLedger,
  type TestLedger,
} from '@runledger/test-support/test-ledger';
import { FIRST, refusal, syncId, withSync } from '../helpers/sample-jobs.ts';

/** A report of work that was done in the window of 12:00. */
const report = (sentAt: string) => ({
  ...FIRST,
  times: { startedAt: at('12:04'), finishedAt: at('12:04:01'), sentAt: at(sentAt) },
});

async function sendAndDisconnect(ledger: TestLedger, fields: object) {
  const body = JSON.stringify({
    query: 'mutation ($input: CompleteRunInput!) { completeRun(input: $input) { id } }',
    variables: { input: { run: { job: 'sync' }, ...fields } },
  });
  const socket = connect(Number(new URL(ledger.url()).port), '127.0.0.1').resume();
  await once(socket, 'connect');
  await enqueue(ledger, () => {
    socket.end(
      `POST /graphql HTTP/1.1\r\nHost: ledger\r\nAuthorization: Bearer ${ADMIN_KEY}\r\n` +
        `Content-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
    );
    return once(socket, 'close');
  });
  await ledger.internals().heartbeat();
}

const succeeded = (ledger: TestLedger) => ledger.runs({ state: ['SUCCEEDED'] });
const IN_ITS_OWN_WINDOW = [{ id: syncId('12:00'), finishedAt: at('12:04:01') }];

describeLedger('a report that is delayed until the next window has opened', (open) => {
  test('is refused by a stalled server, and counts for its own window when it is sent again', async () => {
    const ledger = await withSync(open());
    ledger.clock.now = Date.parse(at('12:06'));
    await expect(ledger.complete('sync', report('12:04:01'))).rejects.toMatchObject(
      refusal('UNAVAILABLE', 'sentAt'),
    );

    await ledger.complete('sync', report('12:06'));
    expect(await succeeded(ledger)).toMatchObject(IN_ITS_OWN_WINDOW);
  });

  test('is refused by a stalled server, even if its worker has a clock that is ahead', async () => {
    const ledger = await withSync(open());
    ledger.clock.now = Date.parse(at('12:06'));
    const times = { startedAt: at('13:04'), finishedAt: at('13:04:01'), sentAt: at('13:04:01') };
    await expect(ledger.complete('sync', { times })).rejects.toMatchObject(
      refusal('UNAVAILABLE', 'sentAt'),
    );

    await ledger.complete('sync', { times: { ...times, sentAt: at('13:06') } });
    expect(await succeeded(ledger)).toMatchObject(IN_ITS_OWN_WINDOW);
  });

  test('is dropped if its sender has disconnected, and the copy that is sent later counts', async () => {
    const ledger = await withSync(open());
    await ledger.advanceTo('12:06');
    await sendAndDisconnect(ledger, report('12:04:01'));
    expect(await succeeded(ledger)).toEqual([]);

    await ledger.complete('sync', report('12:06'));
    expect(await succeeded(ledger)).toMatchObject(IN_ITS_OWN_WINDOW);
  });
});

describeLedger('a resolution that is delayed until the deadline has passed', (open) => {
  test('is refused, and leaves the run on time when it is sent again', async () => {
    const ledger = await withSync(open());
    const { id } = await ledger.timeOut('sync');
    ledger.clock.now = Date.parse(at('12:09'));
    const resolution = { id, committed: true, reason: 'Found it.', finishedAt: at('12:03') };
    await expect(ledger.resolve({ ...resolution, sentAt: at('12:04') })).rejects.toMatchObject(
      refusal('UNAVAILABLE', 'sentAt'),
    );

    expect((await ledger.resolve({ ...resolution, sentAt: at('12:09') })).health).toBe('ON_TIME');
  });
});

describeLedger('a report that is fresh', (open) => {
  test('is accepted by a server that has just stalled, even if its worker disconnects at once', async () => {
    const ledger = await withSync(open());
    ledger.clock.now = Date.parse(at('12:06'));
    await sendAndDisconnect(ledger, report('12:06'));
    expect(await succeeded(ledger)).toMatchObject(IN_ITS_OWN_WINDOW);
  });
});
