// Whether a cohort's work has really proved itself in one job, as a gate and a trial both ask.
import type { JobVersion } from '../database-reader.ts';
import { describe, didSucceed, timeOf } from './execution.ts';
import { isMissed, owedWork } from './owed-work.ts';
import type { Reality } from './reality.ts';

/**
 * Says what is missing, unless the cohort has had `advanceAfter` on-time runs at the job's revision
 * since its last miss. Windows from before `since` do not count.
 */
export function missingProof(
  reality: Reality,
  { job, revision, within, advanceAfter }: JobVersion,
  cohort: string,
  { since, now }: { readonly since: number; readonly now: number },
) {
  const { history } = reality;
  const miss = owedWork(reality, job, cohort).findLast(
    (owed) => owed.deadline < now && isMissed(history, owed),
  );
  const successes = reality.executionsOf(job, cohort).filter((execution) => {
    if (!didSucceed(execution)) return false;
    const { earliest, latest } = reality.endsOf(execution);
    const window = execution.window!;
    if (window < since) return false;
    if (within) return latest > (miss?.opensAt ?? 0);
    // A window from before the job was defined gets the grace that applies when it is first reported.
    const grace =
      history.versionAt(job, window)?.grace ??
      Math.max(...history.versionsOf(job).map((each) => each.grace));
    return window > (miss?.window ?? 0) && earliest <= window + grace;
  });
  const proofs = successes.filter(({ call }) => revision === null || call.revision === revision);
  const count = new Set(proofs.map(({ window }) => window)).size;
  if (count >= advanceAfter) return undefined;
  const from = miss ? `it missed ${timeOf(miss.window)}` : timeOf(since || undefined);
  return (
    `It has had ${count} of ${advanceAfter} on-time runs at revision ${revision} since ${from}. ` +
    `Its successes: ${successes.slice(-3).map(describe).join('; ')}`
  );
}
