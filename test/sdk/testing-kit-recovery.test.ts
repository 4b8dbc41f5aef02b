// The same steps are taken against a real ledger and the mock, and must look the same to a worker.
import { randomUUID } from 'node:crypto';
import { createLedger, type RunHandle } from '@runledger/sdk';
import { mockLedger } from '@runledger/sdk/testing';
import { startManualClockServer } from '@runledger/test-support/manual-clock-server';
import { sharedServer } from '@runledger/test-support/runledger';
import { http, passthrough } from 'msw';
import { setupServer } from 'msw/node';
import { collectWarnings } from './collect-warnings.ts';
import { failWith, slowWork } from './setup.ts';

const MOCK = 'http://ledger.test';
const server = sharedServer(startManualClockServer);
const mock = mockLedger({ url: MOCK });
const network = setupServer(...mock.handlers, http.all(/^http:\/\/127\.0\.0\.1:/, passthrough));

beforeAll(() => network.listen({ onUnhandledRequest: 'error' }));
afterAll(() => network.close());
afterEach(() => mock.reset());

const ENDINGS: Record<string, (run: RunHandle) => unknown> = {
  succeeds: (run) => run.count({ sent: run.fallback ? 0 : 1 }),
  fallsShort: () => undefined,
  skips: (run) => run.skip('NOBODY'),
  elsewhere: (run) => run.skip('NOT_LEADER', { elsewhere: true }),
  fails: failWith('BROKEN'),
  breaksOff: failWith('ECONNRESET'),
};

/** An experiment with the cohorts a and b, whose one job is defined in both ledgers. */
async function setUp(definition = {}) {
  const [job, reason] = [`job-${randomUUID()}`, 'Fixed.'];
  const experiment = job;
  const inline = { job, experiment, grace: '1h', cohorts: ['a', 'b'], atLeast: { sent: 1 } };
  const options = { ...inline, ...definition, cohort: 'a' };
  const clients = [server.url, MOCK].map((url) =>
    createLedger({ url, key: server.admin.key, onWarning: () => undefined }),
  );
  type Client = (typeof clients)[number];
  let window = new Date(Date.parse(server.now()) - 1000);
  await server.admin.define({ ...inline, ...definition, job: undefined, name: job });

  /** Does something with both ledgers, expects the same result, and resolves to it. */
  async function compare<T>(action: (sdk: Client) => Promise<T>) {
    const [real, mocked] = await Promise.all(clients.map(action));
    expect(mocked).toEqual(real);
    return real as T;
  }

  /** Makes a call, and says what ran, what `verify` was asked and how the call ended. */
  async function call(sdk: Client, ending: string, flags: string[]) {
    const seen: string[] = [];
    const kindOf = ({ fallback }: { fallback: boolean }) => (fallback ? 'fallback' : 'work');
    const work = (run: RunHandle) => {
      seen.push(`${kindOf(run)} ${run.attempt}`);
      return ENDINGS[ending]!(run);
    };
    const verify = (run: { fallback: boolean }) => {
      seen.push(`verify ${kindOf(run)}`);
      return flags.includes('found');
    };
    const given = {
      ...{ ...options, window, idempotent: flags.includes('idempotent') },
      fallback: flags.includes('bare') ? undefined : work,
      verify: flags.includes('found') || flags.includes('notFound') ? verify : undefined,
      revision: flags.find((flag) => /^r\d$/.test(flag)),
    };
    const status = await sdk.report(given, work).then(
      ({ status }) => status,
      (error: unknown) => (error as Error).name,
    );
    return [...seen, status].join(' ');
  }

  async function step([verb = '', ...flags]: string[]) {
    if (verb === 'rollBack') {
      mock.rollBack({ cohort: 'a' });
      await server.admin.rollBack(experiment, 'a');
    } else if (verb === 'resume' || verb === 'trial') {
      const trial = verb === 'trial';
      await compare((sdk) => sdk.resumeCohorts({ experiment, reason, cohorts: ['a'], trial }));
    } else if (verb === 'next') {
      // The window must open after the trial began, by the clocks of both ledgers.
      await server.advance(Math.max(0, Date.now() - Date.parse(server.now())) + 10);
      window = new Date(server.now());
    } else if (verb === 'gate') {
      const isOff = async (sdk: Client) => (await sdk.gate(experiment, 'a')).signal === 'ROLLBACK';
      return (await compare(isOff)) ? 'off' : 'on';
    } else return compare((sdk) => call(sdk, verb, flags));
    return undefined;
  }

  return {
    ...{ experiment, reason, compare },
    options: { ...options, window },
    play: async (steps: string) => {
      const results = [];
      for (const each of steps.split(', ')) results.push(await step(each.split(' ')));
      return results.filter(Boolean).join(', ');
    },
  };
}

// `bare` is a call with no fallback. `found` and `notFound` are the answers of its `verify`.
test.each([
  ['succeeds, rollBack, succeeds', 'work 1 completed, already-succeeded'],
  ['fails, rollBack, succeeds bare, succeeds', 'work 1 Error, halted, fallback 2 fallback'],
  ['fallsShort, rollBack, succeeds idempotent', 'work 1 completed, incomplete'],
  [
    'rollBack, succeeds, succeeds, resume, succeeds idempotent, succeeds bare',
    'fallback 1 fallback, fallback-committed, fallback-committed, halted',
  ],
  [
    'rollBack, elsewhere, skips, fails, resume, succeeds',
    'fallback 1 fallback, fallback 2 fallback, fallback 3 Error, work 4 completed',
  ],
  [
    'breaksOff, rollBack, succeeds idempotent, succeeds notFound',
    'work 1 Error, RunUncertainError, verify work fallback 2 fallback',
  ],
  [
    'breaksOff, fails idempotent, rollBack, succeeds, succeeds found',
    'work 1 Error, work 2 Error, RunUncertainError, verify work already-succeeded',
  ],
  [
    'rollBack, breaksOff, succeeds, succeeds idempotent',
    'fallback 1 Error, RunUncertainError, fallback 2 fallback',
  ],
  [
    'rollBack, breaksOff, resume, succeeds idempotent, succeeds bare notFound, succeeds found',
    'fallback 1 Error, RunUncertainError, RunUncertainError, verify fallback fallback-committed',
  ],
  [
    'rollBack, breaksOff, fails idempotent, resume, succeeds notFound',
    'fallback 1 Error, fallback 2 Error, verify fallback work 3 completed',
  ],
  [
    'rollBack, trial, succeeds, gate, next, succeeds, gate',
    'work 1 completed, off, work 1 completed, on',
  ],
  [
    'rollBack, succeeds, trial, succeeds, next, skips, gate',
    'fallback 1 fallback, fallback-committed, work 1 completed, off',
  ],
  [
    'rollBack, trial, next, fails, gate, rollBack, succeeds, gate',
    'work 1 Error, off, fallback 2 fallback, off',
  ],
  ['trial, gate, rollBack, trial, trial, resume, gate', 'on, on'],
])('%s: %s', async (steps, results) => {
  expect(await (await setUp()).play(steps)).toBe(results);
});

test('a trial needs advanceAfter successes at one revision', async () => {
  const { play } = await setUp({ advanceAfter: 2 });
  const run = (revision: string) => `next, succeeds ${revision}, gate`;
  const results = await play(['rollBack, trial', ...['r1', 'r2', 'r2'].map(run)].join(', '));
  expect(results.match(/\b(on|off)\b/g)).toEqual(['off', 'off', 'on']);
});

test('resumeCohorts says which cohorts it changed, and refuses two selections', async () => {
  const { play, compare, experiment, reason } = await setUp();
  const resume = (more: any) =>
    compare((sdk) =>
      sdk
        .resumeCohorts({ experiment, reason, ...more })
        .catch((error: unknown) => (error as any).code),
    );
  await play('succeeds, rollBack');

  expect(await resume({ all: true, cohorts: ['a'] })).toBe('BAD_USER_INPUT');
  expect(await resume({ cohorts: ['b'] })).toEqual({ count: 0, cohorts: [] });
  expect(await resume({ all: true })).toEqual({ count: 1, cohorts: ['a'] });
  expect(await play('gate')).toBe('on');
});

test('a call that waits for a running fallback learns that it committed, after a resume too', async () => {
  const { play, options } = await setUp();
  await play('rollBack');
  const holders = [server.url, MOCK].map((url) => {
    const [settings, holder] = [{ url, key: server.workerKey }, slowWork()];
    const done = createLedger(settings).report({ ...options, fallback: holder.work }, () => 0);
    return { settings, done, ...holder };
  });
  await Promise.all(holders.map(({ begun }) => begun));
  await play('resume');

  for (const { settings, finish, done } of holders) {
    const waiter = createLedger({
      ...{ ...settings, onWarning: () => undefined },
      fetch: (input, init: any) =>
        fetch(input, init).finally(() => init.body.includes('WatchRun') && finish()),
    });
    const result = await waiter.report({ ...options, fallback: () => 0 }, () => 0);
    expect([result.status, (await done).status]).toEqual(['fallback-committed', 'fallback']);
  }
});

test('the mock stops the work on a rollback, but not the fallback, and lists both', async () => {
  const sdk = createLedger({ url: MOCK, key: 'key', onWarning: () => undefined });
  const aWhile = () => new Promise((resolve) => setTimeout(resolve, 100));
  const fallback = (run: RunHandle) => aWhile().then(() => run.signal.aborted);
  const options = { job: 'reminders', experiment: 'wording', grace: '1h', lease: '30ms', fallback };
  const result = await sdk.report(options, async ({ signal }) => {
    mock.rollBack();
    while (!signal.aborted) await aWhile();
    return failWith('STOPPED')();
  });
  expect(result).toMatchObject({ status: 'fallback', value: false });
  expect(mock.reports.map(({ state, fallback }) => [state, fallback])).toEqual([
    ['FAILED', undefined],
    ['SUCCEEDED', true],
  ]);
});

test("the mock's own resume and trial apply to their target alone", async () => {
  const sdk = createLedger({ url: MOCK, key: 'key', onWarning: () => undefined });
  const options = { job: 'reminders', grace: '1h', cohorts: ['a', 'b', 'c'], fallback: () => 0 };
  mock.given('halted');
  mock.resume({ cohort: 'a' });
  mock.resume({ cohort: 'b' }, { trial: true });

  const results = await sdk.reportCohorts({ ...options, window: new Date(0) }, () => 1);
  expect(results.map(({ status }) => status)).toEqual(['completed', 'completed', 'fallback']);
  const gates = await Promise.all(options.cohorts.map((cohort) => sdk.gate('wording', cohort)));
  expect(gates.map(({ signal }) => signal)).toEqual(['ADVANCE', 'ROLLBACK', 'ROLLBACK']);
});

test('the mock warns of a fallback only if it knows that the job is in no experiment', async () => {
  const { warnings, onWarning } = collectWarnings();
  const sdk = createLedger({ url: MOCK, key: 'key', onWarning });
  await sdk.report({ job: 'defined-elsewhere', fallback: () => 0 }, () => 1);
  await sdk.report({ job: 'defined-inline', grace: '1h', fallback: () => 0 }, () => 1);
  expect(warnings).toEqual([expect.stringMatching(/^defined-inline: The fallback can never run/)]);
});
