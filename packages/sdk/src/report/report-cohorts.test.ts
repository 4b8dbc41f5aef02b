import { jest } from '@jest/globals';
import { MemoryDisk } from '../../test/memory-disk.ts';
import {
  anAttempt,
  networkError,
  errorWith,
  NO_RESPONSE,
  stubLedger,
  WINDOW,
} from '../../test/stub-ledger.ts';
import { LedgerUnavailableError } from '../index.ts';

test('the job is defined once, and every cohort is guarded in one pinned window', async () => {
  const { ledger, time, fields, sent } = stubLedger();
  const pins = { revision: 'r1', snapshot: 's1' };
  await time.runUntil(ledger.reportCohorts({ job: 'backup', every: '5m', ...pins }, jest.fn()));
  expect(fields().slice(0, 3)).toEqual(['defineJob', 'job', 'expectWindow']);
  expect(sent('defineJob')).toHaveLength(1);
  expect(sent('expectWindow')).toEqual([{ job: 'backup', snapshot: 's1' }]);
  expect(sent('startRun')).toMatchObject(
    ['a', 'b', 'c'].map((cohort) => ({ run: { cohort, window: WINDOW }, plain: false, ...pins })),
  );
});

test('each cohort has its own result, and a failure stops no other', async () => {
  const startRun = [({ run }: any) => (run.cohort === 'b' ? { status: 'HALTED' } : {})];
  const { ledger, time } = stubLedger({ startRun });
  const error = errorWith({});
  const results = ledger.reportCohorts({ job: 'backup', concurrency: 1 }, ({ cohort }) =>
    cohort === 'a' ? Promise.reject(error) : 42,
  );
  expect(await time.runUntil(results)).toEqual([
    { cohort: 'a', status: 'failed', error },
    { cohort: 'b', status: 'halted' },
    { cohort: 'c', status: 'completed', value: 42, recorded: true },
  ]);
});

test('no more cohorts run at a time than concurrency allows', async () => {
  const { ledger, time } = stubLedger();
  const began: number[] = [];
  const results = ledger.reportCohorts({ job: 'backup', concurrency: 2 }, () => {
    began.push(time.elapsed);
    return time.sleep(1000);
  });
  await time.runUntil(results);
  expect(began).toEqual([0, 0, 1000]);
});

test('nothing runs unless the window is pinned', async () => {
  const { ledger, time } = stubLedger({ expectWindow: [networkError] });
  const none = ledger.reportCohorts({ job: 'backup', concurrency: 0 }, jest.fn());
  await expect(none).rejects.toThrow(RangeError);
  const work = jest.fn();
  await expect(time.runUntil(ledger.reportCohorts('backup', work))).rejects.toThrow(
    LedgerUnavailableError,
  );
  expect(work).not.toHaveBeenCalled();
  expect(time.elapsed).toBeLessThan(15_000);
});

const cohortsUpTo = (length: number) => [
  { cohorts: Array.from({ length }, (_, index) => String(index)) },
];

test('the outcomes of quick cohorts share one request with the next starts', async () => {
  const { ledger, time, sizes } = stubLedger({ expectWindow: cohortsUpTo(200) });
  const results = await time.runUntil(ledger.reportCohorts('backup', jest.fn()));
  expect(results.filter((result: any) => result.recorded)).toHaveLength(200);
  // The first 80 go one by one, until the time for waiting on outcomes is used up.
  expect(sizes.slice(-11, -1)).toEqual(Array(10).fill(16));
});

test.each([
  [0, 1],
  [1000, 3],
])('with %i ms of work, three cohorts list the state folder %i times', async (workMs, listings) => {
  const disk = new MemoryDisk();
  const list = jest.spyOn(disk, 'list');
  // The folder is listed after the call has begun.
  const expectWindow = [() => (time.elapsed++, {})];
  const { ledger, time }: any = stubLedger({ expectWindow }, {}, disk);
  const work = () => time.sleep(workMs);
  await time.runUntil(ledger.reportCohorts({ job: 'backup', concurrency: 1 }, work));
  expect(list).toHaveBeenCalledTimes(listings);
});

test('however quick the work, no start is sent beyond the concurrency limit', async () => {
  const { ledger, time, sent } = stubLedger({ expectWindow: cohortsUpTo(200) });
  let [begun, maxAhead] = [0, 0];
  await time.runUntil(
    ledger.reportCohorts('backup', () => {
      maxAhead = Math.max(maxAhead, sent('startRun').length - begun++);
    }),
  );
  expect(begun).toBe(200);
  expect(maxAhead).toBeLessThanOrEqual(8);
});

test('a cohort that another replica holds does not keep the others waiting', async () => {
  const holder = anAttempt({ leaseExpiresAt: '2100-01-01T00:00:00.000Z' });
  const { ledger, time } = stubLedger({
    startRun: [({ run }: any) => (run.cohort === 'a' ? { status: 'HELD' } : {})],
    run: [() => (time.elapsed < 60_000 ? { attempts: [holder] } : { state: 'SUCCEEDED' })],
  });
  const results = ledger.reportCohorts({ job: 'backup', concurrency: 1 }, () => time.elapsed);
  expect(await time.runUntil(results)).toMatchObject([
    { status: 'already-succeeded' },
    { value: 0 },
    { value: 0 },
  ]);
});

test('no work begins while the outcome of finished work is unsent, because it may block', async () => {
  const { ledger, time, sent } = stubLedger({ expectWindow: cohortsUpTo(20) });
  const results = await time.runUntil(
    ledger.reportCohorts('backup', () => sent('completeRun').length),
  );
  const outcomesBefore = results.map((result: any) => result.value).sort((a, b) => a - b);
  expect(outcomesBefore).toEqual(Array.from({ length: 20 }, (_, index) => index));
});

test('outcomes that get no answer delay the other cohorts by less than a second in all', async () => {
  const { ledger, time } = stubLedger({ completeRun: [NO_RESPONSE] });
  const results = await time.runUntil(ledger.reportCohorts('backup', () => time.elapsed));
  expect(Math.max(...results.map((result: any) => result.value))).toBeLessThan(1000);
});
