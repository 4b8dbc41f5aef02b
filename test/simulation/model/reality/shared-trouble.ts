// The control is never rolled back automatically. Trouble that a cohort really shares with its
// peers rolls nothing back, and its freezes end with no resume.
import type { CheckContext } from '../check-context.ts';
import type { Run } from '../database-reader.ts';
import { clearsItself, isAutomaticRollback, isOnTime } from '../history.ts';
import { didSettle } from './execution.ts';
import { mayBeDone, runsBefore, wasOnTime } from './run-facts.ts';

/** The fewest cohorts that can be "most", and the fewest other jobs that count. */
const QUORUM = 3;

const isSilent = ({ state, errorCode }: Run) =>
  state === 'SCHEDULED' ||
  state === 'RUNNING' ||
  (state === 'UNCERTAIN' && errorCode === 'LEASE_EXPIRED');

/** Whether the peer was in trouble before this cohort was last on time, and has been ever since. */
function isLongDead(peer: Run, lastOnTime: Run | undefined, runs: readonly Run[]) {
  const earlier = runsBefore(peer, runs);
  const then = earlier.findLastIndex(({ window }) => window < (lastOnTime?.window ?? 0));
  return then >= 0 && !earlier.slice(then).some(isOnTime);
}

export function checkSharedTrouble(context: CheckContext) {
  const { world, database, history, reality, check, eventually } = context;
  const didMiss = (run: Run) => run.excuse === null && !mayBeDone(reality, run);

  function sharedInWindow(run: Run, runs: readonly Run[], control: string) {
    const earlier = runsBefore(run, runs);
    const lastOnTime = earlier.findLast(isOnTime);
    const owed = runs.filter(
      (each) => each.window === run.window && (!each.excuse || isOnTime(each)),
    );
    const missed = owed.filter((each) => didMiss(each) && !isLongDead(each, lastOnTime, runs));
    const isMost = (some: readonly Run[]) => some.length >= QUORUM && some.length > owed.length / 2;

    const controlRun = owed.find(({ cohort }) => cohort === control);
    if (controlRun) {
      if (missed.includes(controlRun)) return 'the control';
      const isPartWay =
        wasOnTime(reality, controlRun) &&
        run.state === 'SCHEDULED' &&
        lastOnTime === earlier.at(-1) &&
        isMost(missed.filter(({ state }) => state === 'SCHEDULED'));
      return isPartWay ? 'most cohorts, after the control' : undefined;
    }
    if (!isSilent(run)) return undefined;
    if (owed.length === 1) return sharedWithJobs(run, lastOnTime);
    const silent = missed.filter(isSilent);
    return silent.length === owed.length || isMost(silent) ? 'the other cohorts' : undefined;
  }

  function sharedWithJobs({ job, window, deadline }: Run, lastOnTime: Run | undefined) {
    if (reality.reports.some(({ arrivedAt }) => arrivedAt >= window && arrivedAt <= history.now))
      return undefined;
    const others = [...new Set(history.versions.map((each) => each.job))].filter(
      (each) => each !== job,
    );
    const silent = others.filter((other) => {
      const runs = database.runsOf(other);
      return runs.some(
        (each) =>
          each.window >= window &&
          each.deadline <= deadline &&
          each.state === 'SCHEDULED' &&
          didMiss(each) &&
          !isLongDead(each, lastOnTime, runs),
      );
    });
    return silent.length >= QUORUM ? 'three other jobs' : undefined;
  }

  /** Each `within` cohort has its own windows, so a peer shares the trouble if it has stopped too. */
  function sharedWithin(run: Run, runs: readonly Run[], control: string) {
    const { job } = run;
    const version = history.versionOf(run);
    const earlier = runsBefore(run, runs);
    const lastOnTime = earlier.findLast(isOnTime);
    const [first = run] = earlier.filter(
      (each) => each.window > (lastOnTime?.window ?? 0) && !each.excuse,
    );
    const hasStopped = (cohort: string) =>
      history.versionsOf(job).every(({ cohorts }) => cohorts.includes(cohort)) &&
      !history.wasHalted(version, cohort, 0, Infinity) &&
      !reality
        .executionsOf(job, cohort)
        .some((each) => didSettle(each) && reality.endsOf(each).latest >= first.window) &&
      (!lastOnTime ||
        runs.some(
          (each) =>
            each.cohort === cohort &&
            isOnTime(each) &&
            each.finishedAt! > lastOnTime.finishedAt! - version.within!,
        ));

    const { cohorts } = history.currentVersion(job);
    if (cohorts.includes(control)) return hasStopped(control) ? 'the control' : undefined;
    const isTotal =
      cohorts.length > 1 &&
      cohorts.every(hasStopped) &&
      runs.every((each) => each.window <= run.opensAt || isSilent(each) || isOnTime(each));
    return isTotal ? 'the other cohorts' : undefined;
  }

  world.on('changesCommitted', ({ decisions, placed, ended }) => {
    for (const hold of placed.filter(isAutomaticRollback))
      check(
        hold.cohort !== history.controlOf(hold.experiment),
        'Reality: the control is never rolled back automatically',
        hold,
      );
    for (const hold of ended)
      if (clearsItself(hold) && hold.cleared)
        world.recordJudgement('freezes that ended with no resume');

    for (const decision of decisions) {
      const run = database.run(decision.runId)[0]!;
      const { experiment, within, onWidespread } = history.versionOf(run);
      if (experiment === null || decision.action === 'ALERT') continue;
      const control = history.controlOf(experiment);
      const isSelfClearing = clearsItself({ signal: decision.action, rule: decision.rule });
      if (run.cohort === control) {
        world.recordJudgement('breaches of the control');
        check(isSelfClearing, 'Reality: the control is never rolled back automatically', decision);
        continue;
      }
      // A report in the same commit may have come before the decision or after it.
      if (reality.isReportPending(run.job) || !didMiss(run)) continue;

      const peers = (within ? sharedWithin : sharedInWindow)(
        run,
        database.runsOf(run.job),
        control,
      );
      if (!peers) continue;
      world.recordJudgement(`breaches shared with ${peers}`);
      check(
        isSelfClearing || (onWidespread === 'ROLLBACK' && decision.rule === 'WIDESPREAD'),
        'Reality: shared trouble causes only a freeze that clears itself',
        { peers, decision },
      );
    }
  });

  eventually('Reality: shared trouble ends with no resume', () =>
    history.holds.find((hold) => hold.endedAt === null && clearsItself(hold)),
  );
}
