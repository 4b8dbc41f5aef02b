// Promise 1: an acknowledged report survives any crash.
import type { Attempt } from './books.ts';
import type { Report } from './happenings.ts';
import type { Model } from './model.ts';

/** A later report of the same attempt may have overtaken this one, but nothing undoes a success. */
function shows(attempt: Attempt | undefined, { kind }: Report) {
  if (!attempt || kind === 'start') return attempt !== undefined;
  return kind === 'complete' ? attempt.state === 'SUCCEEDED' : attempt.state !== 'RUNNING';
}

export function checkAcknowledged({ world, books, history, check }: Model) {
  const acknowledged: Report[] = [];

  world.on('acknowledged', (report, { status = 'STARTED' }) => {
    if (report.kind === 'renew' || status !== 'STARTED') return;
    const [attempt] = books.attempt(report.job, report.key);
    check(shows(attempt, report), '1. A report is on disk before it is acknowledged', report);
    acknowledged.push(report);
  });

  world.on('audited', ({ runs, attempts }) => {
    const byKey = new Map(attempts.map((attempt) => [attempt.key, attempt]));
    for (const report of acknowledged)
      check(shows(byKey.get(report.key), report), '1. An acknowledged report stays', report);

    const succeeded = new Set(
      attempts.flatMap(({ state, runId }) => (state === 'SUCCEEDED' ? runId : [])),
    );
    for (const run of runs) {
      const isSuccess = run.state === 'SUCCEEDED';
      check(isSuccess === succeeded.has(run.id), '1. A success settles its run', run);
      if (isSuccess && history.policyOf(run).experiment !== null)
        check(history.committed.has(run.id), '1. A success is work that committed', run);
    }
  });
}
