// Once every report has arrived, no automatic rollback stands against work that was on time, or
// that an outage of the ledger could have silenced.
import type { CheckContext } from '../check-context.ts';
import type { Decision, Hold, Run } from '../database-reader.ts';
import { isAutomaticRollback } from '../history.ts';
import {
  couldSilence,
  lastRunsBefore,
  wasDoneBy,
  wasHeard,
  wasOnTime,
  workFor,
} from './run-facts.ts';

export function checkFalseRollbacks(context: CheckContext) {
  const { world, history, reality, realOutages, eventually } = context;

  /** A ping has no times, so it is on time only if it arrived in time. `wasOnTime` allows for that. */
  function disproofOf(decision: Decision, runs: readonly Run[]) {
    const run = runs.find(({ id }) => id === decision.runId)!;
    const { within, tolerance } = history.versionOf(run);
    const work = workFor(reality, run);
    if (wasOnTime(reality, run)) return 'work that was on time';

    const didSkip = work.every(
      (each) =>
        each.outcome === 'had nothing to do' &&
        reality.endsOf(each).latest <= run.deadline &&
        wasHeard(reality, each, 'skip'),
    );
    if (work.length === 1 && didSkip && run.state === 'SKIPPED')
      return 'work that had nothing to do';

    // If the period that truly followed had also run out by the decision, the miss was real.
    const dueFrom = decision.observedAt - (run.deadline - run.window);
    const wasNotDue =
      within !== null &&
      run.state === 'SCHEDULED' &&
      !reality.wasAnnounced(run) &&
      reality
        .executionsOf(run.job, run.cohort)
        .some(
          (each) =>
            wasDoneBy(reality, each, run.deadline) &&
            reality.endsOf(each).earliest > dueFrom - within,
        );
    if (wasNotDue) return 'work that was not yet due';

    if (lastRunsBefore(run, runs, tolerance).some((each) => wasOnTime(reality, each)))
      return 'a breach within the tolerance';

    const isSilent = run.state === 'SCHEDULED' && decision.finding === 'NOT_STARTED';
    if (isSilent && couldSilence(reality, realOutages.certain, run, decision.observedAt))
      return 'silence during an outage';
    return undefined;
  }

  /** Whether a run that the rollback excused was started, and has not succeeded or been skipped. */
  const hidesTrouble = ({ experiment, cohort, startedAt }: Hold, runs: readonly Run[]) =>
    runs.some(
      (run) =>
        run.cohort === cohort &&
        history.versionOf(run).experiment === experiment &&
        run.excuse === 'ROLLED_BACK' &&
        run.deadline >= startedAt &&
        ['FAILED', 'RUNNING', 'UNCERTAIN'].includes(run.state),
    );

  const judged = new Set<number>();
  eventually(
    'Reality: no automatic rollback stands once its grounds are disproved',
    ({ runs, decisions }) => {
      for (const hold of history.holds.filter(isAutomaticRollback)) {
        const isStanding = hold.endedAt === null;
        if (!isStanding && (judged.has(hold.id) || !history.wasWithdrawn(hold))) continue;
        const grounds = decisions.filter(({ holdId }) => holdId === hold.id);
        const disproofs = grounds.map((decision) => disproofOf(decision, runs));
        const isFalse = disproofs.every(Boolean);
        const isKept = isFalse && isStanding && hidesTrouble(hold, runs);
        if (isFalse && isStanding && !isKept) return { disproofs, hold, grounds };

        if (judged.has(hold.id)) continue;
        judged.add(hold.id);
        world.recordJudgement('automatic rollbacks, once every report had arrived');
        if (isKept) world.recordJudgement('disproved rollbacks that other trouble kept');
        else if (isFalse) world.recordJudgement(`rollbacks withdrawn for ${disproofs[0]}`);
      }
      return undefined;
    },
    'without a resume',
  );
}
