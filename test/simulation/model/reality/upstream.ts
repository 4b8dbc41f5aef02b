// A treatment is not rolled back for the trouble of a job that it runs `after`.
import type { CheckContext } from '../check-context.ts';
import type { DatabaseReader, Run } from '../database-reader.ts';
import { clearsItself, isOnTime } from '../history.ts';
import { didSettle, endOf } from './execution.ts';
import type { Reality } from './reality.ts';
import { mayBeDone, wasDoneBy, workFor } from './run-facts.ts';

/** The runs whose work this one needs: its own cohort's if the upstream job has that, or else all. */
function runsNeededBy({ history }: Reality, database: DatabaseReader, run: Run) {
  const upstream = history.upstreamOf(run.job);
  const earlier = upstream
    ? database.runsOf(upstream).filter((each) => each.window <= run.window)
    : [];
  const newest = earlier.filter(({ window }) => window === earlier.at(-1)!.window);
  const own = newest.filter(({ cohort }) => cohort === run.cohort);
  return own.length > 0 ? own : newest;
}

/** False only if the ledger knew beyond doubt that all the work that the run needed was done. */
export function mayBeBlocked(reality: Reality, database: DatabaseReader, run: Run) {
  const neededAt = Math.min(run.deadline, run.finishedAt ?? Infinity);
  return runsNeededBy(reality, database, run).some(
    (each) =>
      !workFor(reality, each).some(
        (work) =>
          work.window === each.window &&
          wasDoneBy(reality, work, Math.min(each.deadline, neededAt), run.deadline),
      ),
  );
}

export function checkUpstream({ world, database, history, reality, check }: CheckContext) {
  /** Whether neither work nor a fallback has served the run, which was owed or was halted. */
  const isUnserved = (run: Run) =>
    (run.excuse === null || run.excuse === 'ROLLED_BACK') &&
    ![...workFor(reality, run), ...reality.fallbacksOf(run.job, run.cohort)].some(
      (each) =>
        (each.window ?? run.window) === run.window && didSettle(each) && endOf(each) <= world.now,
    );

  /** Another cohort that was on time without its own upstream run shows that the work was not needed. */
  function mayHaveManaged(run: Run, needed: readonly Run[]) {
    const { cohorts } = history.currentVersion(needed[0]!.job);
    const mayShare = (peer: Run) => !cohorts.includes(peer.cohort) || !cohorts.includes(run.cohort);
    return database
      .runsOf(run.job)
      .filter((peer) => peer.cohort !== run.cohort && peer.window >= run.opensAt && mayShare(peer))
      .some((peer) => isOnTime(peer) || mayBeDone(reality, peer));
  }

  world.on('changesCommitted', ({ decisions }) => {
    for (const decision of decisions) {
      const run = database.run(decision.runId)[0]!;
      const upstream = history.upstreamOf(run.job);
      if (!upstream || decision.action === 'ALERT') continue;
      if (history.versionsOf(upstream).some(({ version }) => version > 1)) continue;
      const needed = runsNeededBy(reality, database, run);
      if (!needed.some(isUnserved) || mayHaveManaged(run, needed)) continue;
      world.recordJudgement('breaches behind upstream trouble');
      check(
        clearsItself({ signal: decision.action, rule: decision.rule }),
        'Reality: a treatment is not rolled back for the trouble of its upstream',
        { decision, needed },
      );
    }
  });
}
