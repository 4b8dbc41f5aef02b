// Guarantee 1: an acknowledged report survives any crash.
import type { CheckContext } from './check-context.ts';
import type { Attempt } from './database-reader.ts';
import { isPermission, type Report } from './events.ts';

/**
 * Whether the stored attempt reflects the report. A later report for the same attempt may have
 * changed its state again, but a success is permanent.
 */
function reflectsReport(attempt: Attempt | undefined, { kind, isShort }: Report) {
  if (!attempt || kind === 'start') return attempt !== undefined;
  if (kind !== 'complete') return attempt.state !== 'RUNNING';
  return isShort ? attempt.errorCode === 'INCOMPLETE' : attempt.state === 'SUCCEEDED';
}

export function checkAcknowledged({ world, database, check }: CheckContext) {
  const acknowledged: Report[] = [];

  world.on('reportAcknowledged', (report, { status = 'STARTED' }) => {
    if (report.kind === 'renew' || report.key === undefined || !isPermission({ status })) return;
    const [attempt] = database.attempt(report.job, report.key);
    check(
      reflectsReport(attempt, report),
      '1. A report is on disk before it is acknowledged',
      report,
    );
    acknowledged.push(report);
  });

  world.on('snapshotTaken', ({ attempts }) => {
    const byKey = new Map(attempts.map((attempt) => [attempt.key, attempt]));
    for (const report of acknowledged)
      check(
        reflectsReport(byKey.get(report.key!), report),
        '1. An acknowledged report is never lost',
        report,
      );
  });
}
