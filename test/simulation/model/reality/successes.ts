// Every real success is in the ledger with its true time, unless its only copy was destroyed, and
// the ledger has no success that did not happen.
import type { CheckContext } from '../check-context.ts';
import type { Attempt } from '../database-reader.ts';
import type { Execution, ReportCall } from '../events.ts';
import { describe, didCommit } from './execution.ts';

/** The longest that docs/guarantees.md lets an outcome exist only in a worker's memory. */
const MAX_TIME_IN_MEMORY_MS = 3000;
/** A report that is younger than this may simply be on its way. */
const REPORT_LAG_MS = 100;

const claimsCommit = ({ state, errorCode }: Attempt) =>
  state === 'SUCCEEDED' || errorCode === 'INCOMPLETE';

export function checkSuccesses({ world, reality, check, eventually }: CheckContext) {
  const keptOnDisk = new Set<number>();
  const returnedAt = new WeakMap<ReportCall, number>();
  /** The scripts whose last ping reached a ledger that was able to answer it. */
  const answered = new WeakSet<ReportCall['process']>();

  world.on('fileWritten', (text) => {
    for (const [, serial] of text.matchAll(/"serial":(\d+)/g)) keptOnDisk.add(Number(serial));
  });
  world.on('callReturned', (call) => returnedAt.set(call, call.process.now));
  world.on('replySent', ({ request: { url, client } }, { status }) => {
    if (url.includes('/ping/') && !url.includes('/start') && status < 500) answered.add(client);
  });

  function wasDestroyed({ serial, call, endedAt }: Execution) {
    const { end, pausedUntil } = call.process;
    if (call.client === 'ping') return !answered.has(call.process);
    if (end?.cause !== 'kill' || keptOnDisk.has(serial)) return false;
    const hadReturned = (returnedAt.get(call) ?? 0) > endedAt!;
    return !hadReturned && end.at <= Math.max(endedAt!, pausedUntil) + MAX_TIME_IN_MEMORY_MS;
  }

  function isRecordOf(execution: Execution, attempt: Attempt) {
    const { job, cohort, call, counts, outcome } = execution;
    if (!claimsCommit(attempt) || !attempt.runId.startsWith(`${job}/${cohort}/`)) return false;
    if (Boolean(attempt.isFallback) !== execution.isFallback) return false;
    if ((attempt.state === 'SUCCEEDED') === (outcome === 'fell short')) return false;
    if (counts && attempt.counts?.serial !== counts.serial) return false;
    // Whoever resolves a run chooses the attempt that gets the credit, and its time.
    if (attempt.isResolved) return true;
    if (call.statedRevision !== null && attempt.revision !== call.statedRevision) return false;
    const { earliest, latest } = reality.endsOf(execution);
    return attempt.finishedAt! >= earliest && attempt.finishedAt! <= latest;
  }

  const checked = new Set<string>();
  world.on('snapshotTaken', ({ attempts }) => {
    for (const attempt of attempts) {
      if (!claimsCommit(attempt) || checked.has(attempt.key)) continue;
      checked.add(attempt.key);
      const [job, cohort] = attempt.runId.split('/');
      const executions = reality[attempt.isFallback ? 'fallbacksOf' : 'executionsOf'](
        job!,
        cohort!,
      );
      if (executions.some((each) => didCommit(each) && isRecordOf(each, attempt))) continue;
      const nearest = executions.findLast(({ beganAt }) => beganAt <= attempt.finishedAt!);
      check(false, 'Reality: a success in the ledger happened, at that time', [
        attempt,
        nearest && describe(nearest),
      ]);
    }
  });

  const judged = new WeakSet<Execution>();
  eventually(
    'Reality: every success is in the ledger, with its true time',
    ({ attempts }) => {
      for (const execution of reality.executions) {
        const isKnown = didCommit(execution) && execution.outcome !== 'committed unknowingly';
        if (!isKnown || judged.has(execution) || execution.endedAt! > world.now - REPORT_LAG_MS)
          continue;
        const isStored = attempts.some((attempt) => isRecordOf(execution, attempt));
        if (!isStored && !wasDestroyed(execution)) return describe(execution);
        judged.add(execution);
        world.recordJudgement(isStored ? 'successes' : 'successes whose only copy was destroyed');
      }
      return undefined;
    },
    'without a resume',
  );
}
