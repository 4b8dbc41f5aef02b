// The testing kit is useful only if a worker cannot tell it from a real ledger.
import { randomUUID } from 'node:crypto';
import { jest } from '@jest/globals';
import { createLedger } from '@runledger/sdk';
import { fastForward, mockLedger } from '@runledger/sdk/testing';
import { afterTest } from '@runledger/test-support/databases';
import { startProxy } from '@runledger/test-support/proxy';
import { sharedServer } from '@runledger/test-support/runledger';
import { http, passthrough } from 'msw';
import { setupServer } from 'msw/node';
import { collectWarnings } from './collect-warnings.ts';
import { failWith, slowWork } from './setup.ts';

const MOCK = 'http://ledger.test';
const server = sharedServer();
const mock = mockLedger({ url: MOCK, cohorts: ['a', 'b'] });
const network = setupServer(...mock.handlers, http.all(/^http:\/\/127\.0\.0\.1:/, passthrough));
const sdkAt = (url: string) =>
  createLedger({ url, key: server.workerKey, onWarning: () => undefined });

beforeAll(() => network.listen({ onUnhandledRequest: 'error' }));
afterAll(() => network.close());
afterEach(() => {
  jest.useRealTimers();
  mock.reset();
});

const CALLS = {
  plain: {},
  guarded: { once: true },
  idempotent: { once: true, idempotent: true },
  'verified as done': { once: true, verify: () => true },
  'verified as not done': { once: true, verify: () => false },
};

function sendOne(run: any) {
  run.count({ sent: 1 });
  return 'done';
}

/** Makes one call, and resolves to everything that a worker can see of it. */
async function observe(url: string, options: any, work: (run: any) => unknown = sendOne) {
  const runs: unknown[] = [];
  const outcome = await sdkAt(url)
    .report(options, (run) => {
      runs.push({ id: run.id, attempt: run.attempt, deadline: run.deadline });
      return work(run);
    })
    .catch((error: unknown) => ({ thrown: (error as Error).name }));
  return { outcome, runs };
}

/** Creates a run in the real ledger, in the state that the scenario describes. */
async function createRunIn(scenario: string) {
  const { admin } = server;
  // A call waits for a live holder until the deadline, so a held run's deadline has passed.
  const age = scenario === 'held' ? 2 * 3_600_000 : 0;
  const run = { job: `job-${randomUUID()}`, window: new Date(Date.now() - age).toISOString() };
  const experiment = scenario === 'halted' ? run.job : undefined;
  const atLeast = scenario === 'incomplete' ? { sent: 1 } : undefined;
  const attempt = { attemptKey: randomUUID() };
  await admin.define({ name: run.job, grace: '1h', experiment, atLeast });

  if (experiment) await admin.rollBack(experiment, 'default');
  else if (scenario !== 'success') await admin.start(run, attempt);
  if (scenario === 'duplicate' || atLeast) await admin.complete(run, attempt);
  if (scenario === 'uncertain') await admin.timeOut(run, attempt);
  if (scenario === 'held') {
    const renewing = setInterval(() => void admin.renew(run, attempt), 300);
    afterTest(() => clearInterval(renewing));
  }
  return run;
}

test.each([
  ['success', { status: 'completed' }],
  ['duplicate', { status: 'already-succeeded' }],
  ['held', { status: 'held' }],
  ['halted', { status: 'halted' }],
  ['uncertain', { thrown: 'RunUncertainError' }],
  ['incomplete', { status: 'incomplete' }],
] as const)(
  'in the scenario %s, every kind of call behaves as with a real ledger',
  async (scenario, guardedOutcome) => {
    mock.given(scenario);
    const comparisons = Object.entries(CALLS).map(async ([kind, call]) => {
      const options = { ...(await createRunIn(scenario)), ...call };
      const [real, mocked] = await Promise.all([
        observe(server.url, options),
        observe(MOCK, options),
      ]);
      expect({ kind, ...mocked }).toEqual({ kind, ...real });
      return [kind, real.outcome];
    });
    // The two would also be equal if every call failed for some unrelated reason.
    const outcomes = Object.fromEntries(await Promise.all(comparisons));
    expect(outcomes.guarded).toMatchObject(guardedOutcome);
  },
);

test('a run that fails, is cut short, is redone and is repeated behaves as with a real ledger', async () => {
  const options = { ...(await createRunIn('success')), once: true };
  for (const [more, work] of [
    [{}, failWith('BROKEN')],
    [{}, failWith('ECONNRESET')],
    [{}, undefined],
    [{ idempotent: true }, undefined],
    [{}, undefined],
  ] as const) {
    const real = await observe(server.url, { ...options, ...more }, work);
    expect(await observe(MOCK, { ...options, ...more }, work)).toEqual(real);
  }
  expect(mock.reports).toMatchObject([
    { state: 'FAILED', errorCode: 'BROKEN', willRetry: false },
    { state: 'UNCERTAIN', errorCode: 'ECONNRESET' },
    { state: 'SUCCEEDED' },
  ]);
});

test('skips, shortfalls and their resolution behave as with a real ledger', async () => {
  const window = new Date().toISOString();
  const job = `job-${randomUUID()}`;
  const options = { job, window, grace: '25m', atLeast: { sent: 2 }, revision: 'r1' };
  const failHalfWay = (run: any) => {
    sendOne(run);
    return failWith('BROKEN')();
  };
  const outcomes: unknown[] = [];
  for (const [more, work] of [
    [{}, (run: any) => run.skip('NOT_LEADER', { elsewhere: true })],
    [{}, failHalfWay],
    [{}, failWith('ECONNRESET')],
    [{ verify: () => ({ counts: { sent: 1 } }) }, sendOne],
    [{}, sendOne],
    [{ idempotent: true }, sendOne],
    [{ idempotent: true }, (run: any) => run.count({ sent: 2 })],
  ] as const) {
    const real = await observe(server.url, { ...options, ...more }, work);
    expect(await observe(MOCK, { ...options, ...more }, work)).toEqual(real);
    outcomes.push(real.outcome);
  }
  expect(outcomes.slice(3)).toEqual([
    { status: 'incomplete' },
    { status: 'incomplete' },
    { status: 'completed', value: 'done', recorded: true, incomplete: true },
    { status: 'completed', recorded: true },
  ]);
  expect(mock.reports).toMatchObject([
    { state: 'SKIPPED', skipCode: 'NOT_LEADER', elsewhere: true },
    { state: 'FAILED', errorCode: 'BROKEN', counts: { sent: 1 }, revision: 'r1' },
    { state: 'UNCERTAIN' },
    { state: 'FAILED', errorCode: 'INCOMPLETE', counts: { sent: 1 } },
    { state: 'SUCCEEDED', counts: { sent: 2 } },
  ]);
});

test.each(['real', 'mock'])(
  'with the %s ledger, a call that waits for a holder starts once the holder skips for it',
  async (kind) => {
    const options = { ...(await createRunIn('success')), once: true as const };
    const holder = slowWork();
    const url = kind === 'real' ? server.url : MOCK;
    const holding = sdkAt(url).report(options, (run) => {
      run.skip('NOT_LEADER', { elsewhere: true });
      return holder.work();
    });
    await holder.begun;
    const leader = createLedger({
      ...{ url, key: server.workerKey },
      fetch: (input, init: any) =>
        fetch(input, init).finally(() => init.body.includes('WatchRun') && holder.finish()),
    });
    expect(await leader.report(options, (run) => run.attempt)).toMatchObject({ value: 2 });
    await holding;
  },
);

test.each(['real', 'mock'])(
  'with the %s ledger, a cancelled start frees the run and cannot be made again',
  async (kind) => {
    const run = await createRunIn('success');
    const sdk = sdkAt(kind === 'real' ? server.url : MOCK);
    const variables = { input: { run, attemptKey: randomUUID() } };
    const start =
      'mutation StartRun($input: StartRunInput!) { startRun(input: $input) { status } }';
    const cancel =
      'mutation CancelStart($input: AttemptInput!) { run: cancelStart(input: $input) { state } }';

    await sdk.request(start, variables);
    expect(await sdk.request(cancel, variables)).toMatchObject({ run: { state: 'SCHEDULED' } });
    await expect(sdk.request(start, variables)).rejects.toMatchObject({ code: 'CONFLICT' });
    expect(mock.reports).toEqual([]);
    expect(await sdk.report({ ...run, once: true }, sendOne)).toMatchObject({ value: 'done' });
  },
);

test.each(['real', 'mock'])(
  'the %s ledger causes warnings of an unlisted cohort and of a contested definition',
  async (kind) => {
    const { warnings, onWarning } = collectWarnings();
    const url = kind === 'real' ? server.url : MOCK;
    const sdk = createLedger({ url, key: server.workerKey, onWarning });
    const options = { job: `job-${randomUUID()}`, window: new Date(), cohort: 'a', once: false };

    await sdk.report({ ...options, grace: '1h', cohorts: ['a', 'b'] }, sendOne);
    for (const grace of ['2h', '1h'])
      await sdk.report({ ...options, grace, cohorts: ['a'] }, sendOne);
    expect(warnings).toEqual([expect.stringContaining('does not list: b.')]);
    await sdk.report({ ...options, grace: '2h' }, sendOne);
    expect(warnings[1]).toContain('keep overwriting');
  },
);

test('the scenario unreachable behaves like a stopped ledger, and works with fake timers', async () => {
  const stopped = await startProxy();
  mock.given('unreachable');
  jest.useFakeTimers();
  const observeOnFakeClock = (url: string, call: object) =>
    fastForward(observe(url, { job: 'backup', ...call }), (ms) =>
      jest.advanceTimersByTimeAsync(ms),
    );

  for (const [call, outcome] of [
    [CALLS.plain, { status: 'completed', value: 'done', recorded: false }],
    [CALLS.guarded, { thrown: 'LedgerUnavailableError' }],
  ] as const) {
    const mocked = await observeOnFakeClock(MOCK, call);
    expect(mocked.outcome).toEqual(outcome);
    expect(mocked).toEqual(await observeOnFakeClock(stopped.url, call));
  }
  expect(mock.reports).toEqual([]);
});

test('a scenario can apply to one cohort, and the gate follows it', async () => {
  mock.given('halted', { cohort: 'b' });
  const sdk = sdkAt(MOCK);
  const window = '2026-06-01T02:00:00.000Z';
  const results = await sdk.reportCohorts({ job: 'points', window }, (run) => run.count({ n: 2 }));
  expect(results.map(({ status }) => status)).toEqual(['completed', 'halted']);
  expect(mock.reports).toEqual([
    { job: 'points', cohort: 'a', window, state: 'SUCCEEDED', counts: { n: 2 } },
  ]);
  const gates = await Promise.all(['a', 'b', undefined].map((cohort) => sdk.gate('x', cohort)));
  expect(gates.map(({ signal }) => signal)).toEqual(['ADVANCE', 'ROLLBACK', 'ROLLBACK']);
});

test('the kit refuses an operation or a scenario that it does not know', async () => {
  await expect(sdkAt(MOCK).job('backup')).rejects.toMatchObject({ code: 'NOT_MOCKED' });
  expect(() => mock.given('down' as any)).toThrow('There is no scenario "down"');
});

test('inline settings reach the mock and a real ledger alike', async () => {
  const job = `job-${randomUUID()}`;
  const upstream = (await createRunIn('success')).job;
  const settings = {
    ...({ control: 'a', onWidespread: 'ALERT', advanceAfter: 3 } as const),
    ...{ after: [upstream], startWithin: '5m', minDuration: '2s' },
  };
  const options = { job, experiment: job, every: '1h', grace: '2h', cohorts: ['a', 'b'] };
  for (const url of [MOCK, server.url]) {
    await sdkAt(url).report({ ...options, ...settings, cohort: 'a' }, () => undefined);
  }

  expect(mock.definitions).toMatchObject([settings]);
  const fields = Object.keys(settings).join(' ');
  expect(await server.admin.gql(`{ job(name: "${job}") { ${fields} } }`)).toEqual({
    job: settings,
  });
});
