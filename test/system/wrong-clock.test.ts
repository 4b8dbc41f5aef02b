import { startManualClockServer } from '@runledger/test-support/manual-clock-server';
import { until } from '@runledger/test-support/until';

const DAY_MS = 86_400_000;

it('recovers by itself after its clock was a day ahead for five seconds', async () => {
  const server = await startManualClockServer();
  const { admin } = server;
  const signal = async () => (await admin.gate('loot', 'default')).signal;
  await admin.define({ name: 'sync', experiment: 'loot', schedule: { every: '1h' }, grace: '2h' });
  await admin.complete('sync');
  await server.startWatchdog();

  server.stepBack(-DAY_MS);
  await server.advance(5000);
  await until(async () => (await signal()) === 'FREEZE');
  server.stepBack(DAY_MS);
  await admin.gql('mutation { checkIn }');
  await server.advance(10_000);
  await until(async () => (await admin.events({ types: ['CLOCK_CORRECTED'] })).length > 0);

  expect(await admin.gql('{ now status { standstill } }')).toEqual({
    now: server.now(),
    status: { standstill: null },
  });
  expect(await signal()).toBe('ADVANCE');
  await admin.define({ name: 'dead', schedule: { every: '10s' }, grace: '1s' });
  await server.advance(12_000);
  await until(async () => (await admin.runs({ job: 'dead' }))[0]?.decision);
  expect(server.errors()).toEqual([]);
});
