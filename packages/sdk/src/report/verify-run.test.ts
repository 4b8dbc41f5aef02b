import { jest } from '@jest/globals';
import {
  anAttempt,
  errorWith,
  never,
  refusal,
  rejects,
  stubLedger,
  WINDOW,
} from '../../test/stub-ledger.ts';
import { RunTimeoutError, RunUncertainError } from '../index.ts';

const GUARDED = { job: 'backup', once: true };
const ID = `backup/default/${WINDOW}`;
const blockingAttempt = anAttempt({ number: 2, state: 'UNCERTAIN' });
const UNCERTAIN = { status: 'UNCERTAIN', blockingAttempt };

const uncertainLedger = (script = {}) => stubLedger({ startRun: [UNCERTAIN, {}], ...script });

test('an uncertain run is not repeated without verify or idempotent', async () => {
  const { report, fields } = uncertainLedger();
  const call = report({ ...GUARDED, retries: 3 }, jest.fn());
  await expect(call).rejects.toMatchObject({ name: 'RunUncertainError', runId: ID });
  expect(fields()).toEqual(['startRun']);
});

test('idempotent is passed on, unless verify is set', async () => {
  const { report, sent } = stubLedger();
  await report({ ...GUARDED, idempotent: true }, jest.fn());
  await report({ ...GUARDED, idempotent: true, verify: jest.fn() }, jest.fn());
  expect(sent('startRun').map(({ idempotent }) => idempotent)).toEqual([true, undefined]);
});

test.each([
  [true, {}],
  [
    { finishedAt: new Date(WINDOW), counts: { a: 1, b: NaN } },
    { finishedAt: WINDOW, counts: { a: 1 } },
  ],
  [{ finishedAt: 'some time' }, {}],
])('the answer %j settles the attempt that was verified', async (answer, found) => {
  const { report, sent } = uncertainLedger();
  const [verify, work] = [jest.fn(() => answer), jest.fn()];
  expect(await report({ ...GUARDED, verify }, work)).toEqual({ status: 'already-succeeded' });
  expect(verify.mock.calls).toEqual([
    [{ id: ID, cohort: 'default', window: WINDOW, fallback: false }],
  ]);
  expect(work).not.toHaveBeenCalled();
  expect(sent('resolveRun')).toEqual([
    { id: ID, attempt: 2, committed: true, reason: expect.any(String), sentAt: WINDOW, ...found },
  ]);
});

test.each([false, null, undefined])('the answer %p allows a new attempt', async (answer) => {
  const { report, sent } = uncertainLedger();
  expect(await report({ ...GUARDED, verify: () => answer }, () => 42)).toMatchObject({ value: 42 });
  expect(sent('resolveRun')).toMatchObject([{ committed: false, attempt: 2 }]);
  expect(sent('startRun')[1].run.window).toBe(WINDOW);
});

test.each([rejects(new Error()), () => [], () => ({ committed: false }), () => 'false'])(
  'a verify that throws, or answers neither yes nor no, leaves the run uncertain',
  async (verify) => {
    const { report, fields } = uncertainLedger();
    const call = report({ ...GUARDED, verify }, jest.fn());
    await expect(call).rejects.toMatchObject({
      name: 'RunUncertainError',
      cause: expect.any(Error),
    });
    expect(fields()).toEqual(['startRun']);
  },
);

test('a run that changed during verify is started again', async () => {
  const { report } = uncertainLedger({
    startRun: [UNCERTAIN, { status: 'ALREADY_SUCCEEDED' }],
    resolveRun: [refusal('CONFLICT')],
  });
  const result = await report({ ...GUARDED, verify: () => false }, jest.fn());
  expect(result).toEqual({ status: 'already-succeeded' });
});

test('a run that keeps changing throws RunUncertainError', async () => {
  const { report } = uncertainLedger({ startRun: [UNCERTAIN], resolveRun: [refusal('CONFLICT')] });
  const call = report({ ...GUARDED, verify: () => false }, jest.fn());
  await expect(call).rejects.toThrow(RunUncertainError);
});

test('a commit below atLeast is a warning, and is not repeated', async () => {
  const resolveRun = [{ state: 'FAILED', errorCode: 'INCOMPLETE' }];
  const { report, fields, warnings } = uncertainLedger({ resolveRun });
  const verify = () => ({ counts: { a: 1 } });
  expect(await report({ ...GUARDED, retries: 2, verify }, jest.fn())).toEqual({
    status: 'incomplete',
  });
  expect(fields()).toEqual(['startRun', 'resolveRun']);
  expect(warnings[0]).toContain('below `atLeast`');
});

test('false from verify is not trusted while this process still runs the old attempt', async () => {
  const { report, fields } = uncertainLedger({ startRun: [{}, UNCERTAIN] });
  const job = { ...GUARDED, timeout: 1000, verify: () => false };
  await expect(report(job, never)).rejects.toThrow(RunTimeoutError);
  await expect(report(job, jest.fn())).rejects.toThrow('still running');
  expect(fields()).not.toContain('resolveRun');
});

test('false from verify is not trusted if the check began before the old attempt ended', async () => {
  const { report, time } = uncertainLedger({ startRun: [{}, UNCERTAIN] });
  const job = { ...GUARDED, timeout: 1000, verify: () => time.sleep(5000).then(() => false) };
  await expect(report(job, () => time.sleep(3000))).rejects.toThrow(RunTimeoutError);
  await expect(report(job, jest.fn())).rejects.toThrow('still running');
});

test("the call's own interrupted attempt is verified only if a retry is left", async () => {
  const { report } = uncertainLedger({ startRun: [{}, {}, UNCERTAIN] });
  const [error, verify] = [errorWith({ code: 'ETIMEDOUT' }), jest.fn(() => true)];
  await expect(report({ ...GUARDED, verify }, rejects(error))).rejects.toBe(error);
  expect(verify).not.toHaveBeenCalled();
  const result = await report({ ...GUARDED, verify, retries: 1 }, rejects(error));
  expect(result).toEqual({ status: 'already-succeeded' });
});
