import { isExplainedByOutage } from './outage.ts';
import { reportWaitFor } from './report-wait.ts';

const SECOND = 1000;

// The run opens at 80 s, its window is at 200 s and its deadline at 1000 s. It is decided at 1015 s.
const RUN = {
  ...{ opensAt: 80 * SECOND, window: 200 * SECOND, deadline: 1000 * SECOND },
  ...{ state: 'SCHEDULED', excuse: null, errorCode: null, startedAt: null, finishedAt: null },
};
const lateBy = (seconds: number) => ({ state: 'SUCCEEDED', finishedAt: (1000 + seconds) * SECOND });
const RUNS = {
  silent: {},
  'silent after a ping': { mayNotRetry: true },
  lapsed: { state: 'UNCERTAIN', errorCode: 'LEASE_EXPIRED' },
  'on time': lateBy(0),
  '5 s late': lateBy(5),
  'an hour late': lateBy(3600),
  failed: { state: 'FAILED', errorCode: 'BROKEN' },
  'timed out': { state: 'UNCERTAIN', errorCode: 'TIMEOUT' },
};

it.each([
  ['silent', '300-310', true],
  ['silent', '300-309', false],
  ['silent', '300-309 400-409', false],
  ['silent', '0-81', true],
  ['silent', '0-80', false],
  ['lapsed', '300-310', true],
  ['an hour late', '300-310', true],
  ['on time', '300-310', false],
  ['failed', '0-2000', false],
  ['timed out', '0-2000', false],

  ['silent', '984-985', true],
  ['silent', '983-984', false],
  ['silent', '1014-1016', true],
  ['silent', '1015-2000', false],
  ['an hour late', '998-999', false],

  ['silent after a ping', '81-82', true],
  ['silent after a ping', '78-80', false],

  ['5 s late', '300-303 400-402', true],
  ['5 s late', '300-303 400-401', false],
  ['5 s late', '195-204', false],
  ['5 s late', '999-1004', true],
  ['5 s late', '1000-1009', false],
] as const)('a run that is %s, with outages in the seconds %s: %s', (name, spans, expected) => {
  const run: any = { ...RUN, mayNotRetry: false, ...RUNS[name] };
  const outages = spans.split(' ').map((span) => {
    const [startedAt, endedAt] = span.split('-').map((seconds) => Number(seconds) * SECOND);
    return { startedAt, endedAt } as any;
  });
  const facts = { outages, decidedAt: 1015 * SECOND, mayNotRetry: run.mayNotRetry };
  expect(isExplainedByOutage(run, facts)).toBe(expected);
});

it('a decision waits for a report for 15 s, or a quarter of the grace if that is less', () => {
  expect([7_200_000, 60_000, 8000, 1].map(reportWaitFor)).toEqual([15_000, 15_000, 2000, 0]);
});
