import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createApiClient } from '@runledger/test-support/api-client';
import { numbered, socketUrl } from '@runledger/test-support/api-helpers';
import { runOf } from '@runledger/test-support/cli';
import { afterTest } from '@runledger/test-support/databases';
import { type Server, startServer, startWatchdog } from '@runledger/test-support/runledger';
import { until } from '@runledger/test-support/until';
import WebSocket from 'ws';

const MEMORY_LIMIT_MB = 512;
const x = (length: number) => 'x'.repeat(length);

/** Node sizes its heap like this in a container with that memory limit. */
const startLimitedServer = () =>
  startServer({ NODE_OPTIONS: `--max-old-space-size=${MEMORY_LIMIT_MB / 2}` });

/** A container also counts memory outside the heap. Only Linux reports the peak of that total. */
async function expectHealthyWithinLimit(server: Server) {
  expect(await server.admin.gql('{ __typename }')).toEqual({ __typename: 'Query' });
  expect(server.errors()).toEqual([]);
  if (process.platform !== 'linux') return;
  const [, peak] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))!;
  expect(Number(peak) / 1024).toBeLessThan(MEMORY_LIMIT_MB);
}

test('a server with 512 MB refuses input over each limit, and writes nothing', async () => {
  const server = await startLimitedServer();
  const { admin } = server;
  const define = (fields: object) => admin.define({ name: 'other', grace: '1h', ...fields });
  const [run, tried] = [runOf('job'), runOf('tried')];
  for (const name of ['job', 'tried']) await define({ name, lease: '1h' });
  await define({ name: 'wide', cohorts: numbered(7000, x(120)) });
  await admin.gql(
    `mutation { expectWindow(input: { job: "wide", window: "${run.window}" }) { at } }`,
  );
  const batch = (reports: object[]) =>
    admin.gql(
      'mutation ($reports: [ReportInput!]!) { reportRuns(reports: $reports) { __typename } }',
      { reports },
    );
  await batch(
    numbered(100, 'key-').map((attemptKey) => ({
      start: { run: tried, attemptKey, plain: true },
    })),
  );
  const pages =
    'jobs(first: 1000) { edges { node { windows(first: 1000) { edges { cursor } } } } }';

  const rows: [RegExp, () => Promise<unknown>][] = [
    [/^name .* 128 /, () => define({ name: '\u0301\u0323'.repeat(250_000) })],
    [/^The name "x+…" in cohorts .* 128 /, () => define({ cohorts: [x(129)] })],
    [/^experiment .* 128 /, () => define({ experiment: x(129) })],
    [/^revision .* 512 /, () => admin.start(run, { revision: x(1e6) })],
    [/^snapshot .* 512 /, () => admin.start(run, { snapshot: x(513) })],
    [/^reason .* 2000 /, () => define({ reason: x(1e6) })],
    [/^errorCode .* 64 /, () => admin.fail(run, { errorCode: x(65) })],
    [/^attemptKey .* 128 /, () => admin.start(run, { attemptKey: x(129) })],
    [/cohorts.* 10000\b/, () => define({ cohorts: numbered(100_000) })],
    [/100 attempts/, () => admin.start(tried, { plain: true })],
    [/reports.* 1000\b/, () => batch(Array(9000).fill({ renew: { run, attemptKey: x(8) } }))],
    [/^first .* 1000\b/, () => admin.gql('{ runs(first: 1001) { __typename } }')],
    [
      /^count .* 1000\b/,
      () =>
        admin.gql(
          `{ previewSchedule(schedule: { every: "1s" }, after: "${run.window}", count: 2000000000) }`,
        ),
    ],
    [/body .* 1 MiB/, () => define({ reason: x(20e6) })],
    [/20 levels/, () => admin.gql(`${'{ a '.repeat(9000)}${'}'.repeat(9000)}`)],
    [/limit is 700000/, () => admin.gql(`{ ${pages} }`)],
    [/500 fields/, () => admin.gql(`{ ${'now '.repeat(501)} }`)],
    [/100 aliases/, () => admin.gql(`{ ${numbered(101).join(': now ')}: now }`)],
    [/aliases, of at most 128/, () => admin.gql(`{ ${x(1e6)}: now }`)],
    [/30000 tokens/, () => admin.gql(`{ ${'now '.repeat(250_000)} }`)],
    [
      /response .* 16 MiB/,
      () => admin.gql('{ runs(first: 1000) { edges { node { job { cohorts } } } } }'),
    ],
  ];
  const written = async () => (await admin.events()).filter(({ type }) => /^(JOB|RUN)_/.test(type));
  const before = await written();
  expect(before).not.toEqual([]);
  for (const [message, request] of rows) {
    await expect(request()).rejects.toMatchObject({
      code: 'BAD_USER_INPUT',
      message: expect.stringMatching(message),
    });
  }
  expect(await written()).toEqual(before);

  // Each request takes thirty times its length in memory once parsed, and has to wait in a queue.
  const padding = Array(300_000).fill({});
  const statuses = await Promise.all(
    numbered(12).map(async () => {
      const response = await admin.post('{ runs(first: 1000) { edges { node { id } } } }', {
        padding,
      });
      await response.text();
      return response.status;
    }),
  );
  expect(statuses).toContain(200);
  expect(statuses.filter((status) => status !== 200 && status !== 503)).toEqual([]);

  // More than the heap could hold, if queries were cached whatever their size.
  for (const name of numbered(8)) await admin.gql(`query ${name} { now ${'#\n'.repeat(300_000)} }`);
  await expectHealthyWithinLimit(server);
});

test('a server with 512 MB accepts 2,000 subscriptions, and refuses more on either transport', async () => {
  const server = await startLimitedServer();
  const query = 'subscription { events { type } }';
  const headers = { authorization: `Bearer ${server.admin.key}` };
  const socket = new WebSocket(socketUrl(server.url), 'graphql-transport-ws', { headers });
  afterTest(() => socket.terminate());
  await once(socket, 'open');
  const exchange = async (...messages: object[]) => {
    for (const message of messages) socket.send(JSON.stringify(message));
    return JSON.parse(String((await once(socket, 'message'))[0]));
  };
  await exchange({ type: 'connection_init' });

  const subscriptions = numbered(2001).map((id) => ({ id, type: 'subscribe', payload: { query } }));
  expect(await exchange(...subscriptions)).toMatchObject({
    type: 'error',
    payload: [
      {
        message: expect.stringContaining('2000 subscriptions'),
        extensions: { code: 'UNAVAILABLE' },
      },
    ],
  });
  const refused = await server.admin.post(query);
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1']);

  await exchange({ id: subscriptions[0]!.id, type: 'complete' }, { type: 'ping' });
  const accepted = await server.admin.post(query);
  expect(accepted.status).toBe(200);
  await accepted.body!.cancel();
  await expectHealthyWithinLimit(server);
});

test('under a flood of batches the server refuses some, and the watchdog still decides', async () => {
  const server = await startLimitedServer();
  const { admin } = server;
  await startWatchdog(server.url, await server.keyFor('WATCHDOG'));
  const worker = createApiClient(() => server.url, await server.keyFor('WORKER'));
  await admin.define({ name: 'busy', grace: '1h' });
  await admin.define({ name: 'silent', grace: '3s', experiment: 'loot' });

  const done = { run: runOf('busy'), attemptKey: x(8) };
  await worker.complete(done.run, { attemptKey: done.attemptKey });
  const reports = Array(1000).fill({ renew: done });
  const query =
    'mutation ($reports: [ReportInput!]!) { reportRuns(reports: $reports) { lease { held } } }';
  const responses = new Set<string>();
  let flooding = true;
  const flood = numbered(24).map(async () => {
    while (flooding) {
      const response = await worker.post(query, { reports });
      const { errors }: any = await response.json();
      const wait = response.headers.get('retry-after');
      responses.add(`${response.status} ${wait} ${errors?.[0].extensions.code}`);
      if (wait) await new Promise((resolve) => setTimeout(resolve, Number(wait) * 1000));
    }
  });

  try {
    await until(() => responses.has('503 1 UNAVAILABLE'));
    const { id } = await admin.expect({ job: 'silent', window: new Date().toISOString() });
    await until(async () => (await admin.run(id)).decision);
    expect(await admin.outages()).not.toEqual([]);
  } finally {
    flooding = false;
    await Promise.all(flood);
  }
  expect([...responses].sort()).toEqual(['200 null undefined', '503 1 UNAVAILABLE']);
  await expectHealthyWithinLimit(server);
});
