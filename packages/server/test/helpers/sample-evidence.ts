// Builds evidence for the tables of the pure rules, from steps such as 'start a' and 'fail a willRetry'.
import { applyChanges } from '../../src/domain/jobs/definition.ts';
import { expectedRun, windowTemplate } from '../../src/domain/planning/expected-run.ts';
import { type AttemptStatus, statusOf } from '../../src/domain/runs/attempt.ts';
import type { Evidence } from '../../src/domain/runs/evidence.ts';
import { lapseLeases } from '../../src/domain/runs/lease.ts';
import { applyOutcome, waive } from '../../src/domain/runs/outcome.ts';
import { resolve } from '../../src/domain/runs/resolution.ts';
import { start } from '../../src/domain/runs/start.ts';

const [SECOND_MS, HOUR_MS] = [1000, 3_600_000];

const jobVersion = {
  ...applyChanges(undefined, { grace: HOUR_MS, revision: 'expected', atLeast: { sent: 2 } }),
  ...{ job: 'sync', version: 1, createdAt: 0, actor: 'admin', reason: null, scheduleSince: 0 },
};

const STATUSES: Record<string, AttemptStatus> = {
  succeed: statusOf('SUCCEEDED'),
  fallShort: statusOf('SUCCEEDED'),
  fail: statusOf('FAILED', { errorCode: 'BROKEN' }),
  timeOut: statusOf('UNCERTAIN', { errorCode: 'TIMEOUT' }),
  skip: statusOf('SKIPPED', { skipCode: 'EMPTY' }),
  elsewhere: statusOf('SKIPPED', { skipCode: 'NOT_LEADER', unused: 'ELSEWHERE' }),
  cancel: statusOf('SKIPPED', { unused: 'CANCELLED' }),
};

/** A start is plain unless it has the flag `guarded`. An attempt states its key as its revision. */
export const startRequest = (key: string, flags: string[], startedAt: number) => ({
  ...{ key, startedAt, revision: key, snapshot: null, currentRevision: null },
  guarded: flags.includes('guarded'),
  idempotent: flags.includes('idempotent'),
  halted: flags.includes('rolledBack'),
  hasFallback: false,
});

function applyStep(evidence: Evidence, step: string, now: number): Evidence {
  const [verb = '', key = '', ...flags] = step.split(' ');
  switch (verb) {
    case 'start':
      return start(evidence, startRequest(key, flags, now), now).evidence;
    case 'lapse':
    case 'deadline':
      return lapseLeases(evidence, now);
    case 'waive':
      return waive(evidence, 'HOLIDAY');
    case 'resolve':
      return resolve(evidence, {
        ...{ committed: key === 'committed', reason: 'Looked.', actor: 'admin', at: now },
        ...{ attempt: null, finishedAt: null, counts: null },
      });
    default:
      return applyOutcome(evidence, {
        key,
        status: { ...STATUSES[verb]!, willRetry: flags.includes('willRetry') },
        ...{ revision: key, snapshot: null, guarded: false, startedAt: null, recordedAt: now },
        counts: { sent: verb === 'fallShort' ? 1 : 2 },
        finishedAt: flags.includes('delayed') ? 0 : now,
      });
  }
}

/** Steps are a second apart. `lapse` waits for the leases to expire, and `deadline` for longer than the grace. */
export function evidenceAfter(steps: string): Evidence {
  const run = expectedRun(windowTemplate(jobVersion, 0, []), 'default', []);
  const waits: Record<string, number> = { lapse: jobVersion.lease, deadline: HOUR_MS };
  let now = 0;
  return (steps === '' ? [] : steps.split(', ')).reduce<Evidence>(
    (evidence, step) => applyStep(evidence, step, (now += waits[step] ?? SECOND_MS)),
    { run, attempts: [], jobVersion },
  );
}
