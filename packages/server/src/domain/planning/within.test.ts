import { startRequest } from '../../../test/helpers/sample-evidence.ts';
import { applyChanges } from '../jobs/definition.ts';
import { statusOf } from '../runs/attempt.ts';
import { applyOutcome } from '../runs/outcome.ts';
import { start } from '../runs/start.ts';
import { dueWindows, memberFrom } from './due-times.ts';
import { expectedRun, windowTemplate } from './expected-run.ts';
import { findBlockingRun } from './overlap.ts';
import { advance, type Cohort, isListedAt, MAX_LISTED_RUNS, windowForWork } from './within.ts';

// Times are in minutes. The job is defined at 0, with a period of 60, a grace of 5 and a lease of 20.
const jobVersion = {
  ...applyChanges(undefined, { grace: 5, lease: 20, atLeast: { sent: 1 } }),
  ...{ job: 'sweep', version: 1, createdAt: 0, actor: 'admin', reason: null, scheduleSince: 0 },
  schedule: { kind: 'within', within: 60 } as const,
};

const STATUSES = {
  succeed: statusOf('SUCCEEDED'),
  fallShort: statusOf('SUCCEEDED'),
  fail: statusOf('FAILED', { errorCode: 'BROKEN' }),
  timeOut: statusOf('UNCERTAIN', { errorCode: 'TIMEOUT' }),
  elsewhere: statusOf('SKIPPED', { skipCode: 'NOT_LEADER', unused: 'ELSEWHERE' }),
};

const opened = (window: number, early: boolean) => ({
  run: { ...expectedRun(windowTemplate(jobVersion, window, []), 'default', []), early },
  attempts: [],
  jobVersion,
});

function openDueWindows(cohort: Cohort, now: number): Cohort {
  const { windows, nextWindow } = dueWindows(
    jobVersion,
    cohort.member,
    { holds: [], pauses: [] },
    now,
  );
  const runs = [...windows.map((window) => opened(window, false)), ...cohort.runs];
  runs.sort((a, b) => b.run.window - a.run.window);
  return { ...cohort, member: { ...cohort.member, nextWindow }, runs };
}

function report(cohort: Cohort, verb: string, at: number, now: number): Cohort {
  const window = verb === 'announce' ? at : windowForWork(cohort, at, at);
  const before = cohort.runs.find(({ run }) => run.window === window) ?? opened(window, true);
  const key = `${verb} ${at}`;
  const status = STATUSES[verb as keyof typeof STATUSES];
  const after =
    verb === 'announce'
      ? before
      : verb === 'start'
        ? start(before, startRequest(key, [], at), at).evidence
        : applyOutcome(before, {
            ...{ key, status, revision: null, snapshot: null, guarded: false, startedAt: null },
            ...{ finishedAt: at, recordedAt: now, counts: { sent: verb === 'fallShort' ? 0 : 1 } },
          });
  const runs = [after, ...cohort.runs.filter((each) => each !== before)];
  runs.sort((a, b) => b.run.window - a.run.window);
  return advance({ ...cohort, runs }, verb === 'succeed' ? at : null, now);
}

/** A step is a verb and its time. One whose time has already passed is a delayed report. */
function cohortAfter(steps: string): Cohort {
  let cohort: Cohort = {
    jobVersion,
    member: memberFrom(jobVersion, 'default'),
    runs: [],
    rolledBackAt: [],
  };
  let now = 0;
  for (const [verb = '', time] of steps.split(', ').map((step) => step.split(' '))) {
    if (verb !== 'announce') now = Math.max(now, Number(time));
    cohort = advance(openDueWindows(cohort, now), null, now);
    if (verb !== 'wait') cohort = report(cohort, verb, Number(time), now);
  }
  return cohort;
}

test.each([
  ['wait 130', '60 SCHEDULED, 120 SCHEDULED', 180],
  ['succeed 10', '10 SUCCEEDED', 70],
  ['succeed 62', '60 SUCCEEDED', 122],
  ['succeed 90', '60 SUCCEEDED', 150],
  ['fail 10', '10 FAILED', 60],
  ['fallShort 10', '10 FAILED', 60],
  ['fail 10, succeed 12', '10 SUCCEEDED', 72],
  ['fail 58, succeed 61', '58 SUPERSEDED, 60 SUCCEEDED', 121],
  ['start 58, succeed 61', '58 SUCCEEDED, 60 SUPERSEDED', 121],
  ['announce 50, succeed 40', '40 SUCCEEDED, 50 SUPERSEDED', 100],
  ['succeed 40, announce 50, wait 100', '40 SUCCEEDED, 50 SCHEDULED, 100 SCHEDULED', 160],
  ['elsewhere 10, succeed 14', '10 UNUSED, 14 SUCCEEDED', 74],
  ['elsewhere 59, elsewhere 61', '59 UNUSED, 60 SCHEDULED', 120],
  // Delayed reports.
  ['wait 63, succeed 50', '50 SUCCEEDED, 60 SUPERSEDED', 110],
  ['succeed 100, succeed 50', '50 SUCCEEDED, 60 SUPERSEDED', 160],
  ['succeed 100, succeed 20', '20 SUCCEEDED, 60 SUCCEEDED', 160],
  ['succeed 100, succeed 20, succeed 70', '20 SUCCEEDED, 60 SUPERSEDED, 70 SUCCEEDED', 160],
  ['succeed 100, succeed 10, succeed 20', '10 SUCCEEDED, 20 SUCCEEDED, 60 SUCCEEDED', 160],
  ['wait 100, succeed 20', '20 SUCCEEDED, 60 SCHEDULED', 120],
  ['wait 100, succeed 20, succeed 70', '20 SUCCEEDED, 60 SUPERSEDED, 70 SUCCEEDED', 130],
  ['succeed 12, fail 10', '10 SUPERSEDED, 12 SUCCEEDED', 72],
  ['succeed 30, fail 10', '10 FAILED, 30 SUCCEEDED', 90],
  ['fail 50, succeed 10', '10 SUCCEEDED, 50 FAILED', 70],
])('after "%s" the runs are "%s", and the next window is %i', (steps, expected, nextWindow) => {
  const { runs, member } = cohortAfter(steps);
  const described = runs.map(({ run }) => `${run.window} ${run.excuse ?? run.state}`).reverse();
  expect([described.join(', '), member.nextWindow]).toEqual([expected, nextWindow]);
});

test.each([
  ['succeed 10, succeed 20, succeed 30', [30]],
  ['wait 130', [120, 60]],
  ['wait 130, succeed 131', [120]],
  ['elsewhere 10, elsewhere 11', []],
  ['start 10, succeed 100, succeed 110', [110, 10]],
  ['timeOut 10, succeed 11, succeed 12', [12, 10]],
  ['timeOut 10, succeed 11, succeed 16', [16]],
])('after "%s" the listed windows are %j', (steps, windows) => {
  expect(cohortAfter(steps).member.openWindows).toEqual(windows);
});

test('the list of a dead cohort stays short, and is complete only for recent reports', () => {
  const { member } = cohortAfter('wait 600, wait 1200');
  expect(member.openWindows).toHaveLength(MAX_LISTED_RUNS);
  expect([isListedAt(member, 600), isListedAt(member, 1200)]).toEqual([false, true]);
});

// What blocks a guarded start at that time, and what blocks one that is also idempotent.
test.each([
  ['start 10', 29, 'HELD', 'HELD'],
  ['start 10', 30, undefined, undefined],
  ['start 10, succeed 11', 29, 'HELD', 'HELD'],
  ['timeOut 10', 14, 'UNCERTAIN', undefined],
  ['timeOut 10', 15, undefined, undefined],
  ['fallShort 10', 14, 'INCOMPLETE', undefined],
  ['fail 10', 11, undefined, undefined],
  ['succeed 10', 11, undefined, undefined],
  ['start 50, timeOut 60', 61, 'HELD', 'HELD'],
])('after "%s", at %i a start in another run gets %s or %s', (steps, now, ...expected) => {
  const { runs } = cohortAfter(steps);
  const statuses = [false, true].map(
    (idempotent) =>
      findBlockingRun(runs, { idempotent, halted: false, hasFallback: false }, now)?.status,
  );
  expect(statuses).toEqual(expected);
});
