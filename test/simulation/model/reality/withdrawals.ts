// A decision is withdrawn only on true grounds, and no withdrawal serves a cohort again while the
// ledger knows of a real failure of it.
import type { CheckContext } from '../check-context.ts';
import type { Decision, Hold, Run } from '../database-reader.ts';
import { isAutomaticRollback } from '../history.ts';
import { describe, didFail, didSettle } from './execution.ts';
import { couldSilence, mayBeDone, runsBefore, wasHeard, workFor } from './run-facts.ts';
import { mayBeBlocked } from './upstream.ts';

export function checkWithdrawals(context: CheckContext) {
  const { world, database, history, reality, realOutages, check } = context;

  function isTrue({ withdrawal, observedAt }: Decision, run: Run) {
    const { within, tolerance } = history.versionOf(run);
    const wasNotDue =
      within !== null &&
      reality
        .executionsOf(run.job, run.cohort)
        .some(
          (each) =>
            didSettle(each) &&
            reality.endsOf(each).earliest <= run.deadline &&
            reality.endsOf(each).latest > run.opensAt,
        );
    switch (withdrawal) {
      case 'ON_TIME':
      case 'NOT_REQUIRED':
        // An unused run was opened early, by a start whose work never began.
        if (run.excuse === 'UNUSED') return workFor(reality, run).length === 0 || wasNotDue;
        return mayBeDone(reality, run) || wasNotDue;
      case 'TOLERATED': {
        const earlier = runsBefore(run, database.runsOf(run.job));
        const mayNotCount = (each: Run) =>
          mayBeDone(reality, each) ||
          each.excuse !== null ||
          history.rollbacksDuring(each).length > 0 ||
          each.window < history.resumedAt(run) ||
          each.deadline > run.deadline ||
          couldSilence(reality, realOutages.possible, each, history.now);
        return (
          tolerance > 0 &&
          (earlier.length < tolerance || earlier.slice(-tolerance).some(mayNotCount))
        );
      }
      case 'OUTAGE':
        return couldSilence(reality, realOutages.possible, run, observedAt + 1);
      case 'UPSTREAM':
        return mayBeBlocked(reality, database, run);
      default:
        return false;
    }
  }

  /** Work that failed, or died, in a run that has no decision of its own. */
  function knownFailureIn(run: Run, { startedAt }: Hold) {
    const isOwed =
      run.excuse === null || (run.excuse === 'ROLLED_BACK' && run.deadline > startedAt);
    const isDue = run.deadline <= history.now;
    const work = workFor(reality, run);
    if (!isOwed || history.decisions.has(run.id) || work.some(didSettle)) return undefined;
    const last = work.at(-1);
    if (last?.window !== run.window || !didFail(last) || reality.wasHalted(last)) return undefined;
    const isReported = wasHeard(reality, last, 'fail') || wasHeard(reality, last, 'complete');
    // A later attempt may be under way, and has until the deadline.
    const isKnown = isDue ? reality.heardOf(last).length > 0 : isReported && run.state === 'FAILED';
    return isKnown ? last : undefined;
  }

  world.on('changesCommitted', ({ decisions, withdrawn, placed, ended }) => {
    for (const decision of withdrawn) {
      const run = database.run(decision.runId)[0]!;
      world.recordJudgement('withdrawn decisions');
      check(isTrue(decision, run), 'Reality: a decision is withdrawn only on true grounds', {
        ...{ decision, run },
        work: workFor(reality, run).map(describe),
      });
    }

    for (const hold of placed)
      if (isAutomaticRollback(hold)) world.count('automatic rollbacks placed');
    for (const hold of ended) {
      if (!isAutomaticRollback(hold) || !history.wasWithdrawn(hold)) continue;
      world.count('automatic rollbacks placed and then withdrawn');
      world.count(`automatic rollbacks placed and then withdrawn: ${hold.withdrawal}`);
      world.recordJudgement('rollbacks that a withdrawal ended');

      const invariant = 'Reality: no withdrawal serves a cohort that is known to have failed';
      const standing = database
        .decisions()
        .find((each) => each.holdId === hold.id && !each.withdrawal);
      check(!standing, invariant, { hold, standing });
      for (const run of history.jobsOf(hold.experiment).flatMap((job) => database.runsOf(job))) {
        if (run.cohort !== hold.cohort || decisions.some(({ runId }) => runId === run.id)) continue;
        const failure = knownFailureIn(run, hold);
        if (failure) check(false, invariant, { hold, run, failure: describe(failure) });
      }
    }
  });
}
