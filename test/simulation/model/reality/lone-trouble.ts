// A treatment that alone is dead while the ledger is healthy, or that alone fails, is rolled back
// if its job's settings allow that. Other checks make sure that its breach is decided at all.
import type { CheckContext } from '../check-context.ts';
import type { Decision, Run } from '../database-reader.ts';
import { isOnTime } from '../history.ts';
import { didFail } from './execution.ts';
import {
  couldSilence,
  lastRunsBefore,
  mayBeDone,
  runsBefore,
  wasDoneBy,
  wasHeard,
  wasOnTime,
  workFor,
} from './run-facts.ts';
import { mayBeBlocked } from './upstream.ts';

export function checkLoneTrouble(context: CheckContext) {
  const { world, database, history, reality, realOutages, check } = context;

  const isDead = (run: Run) =>
    run.excuse === null &&
    run.state === 'SCHEDULED' &&
    workFor(reality, run).length === 0 &&
    !couldSilence(reality, realOutages.possible, run, history.now + 1);

  function hasFailed(run: Run, { finding }: Decision) {
    const work = workFor(reality, run);
    const isReported = work.some((each) => wasHeard(reality, each, 'fail', run.deadline));
    return finding === 'FAILED' && isReported && work.every(didFail);
  }

  function mayRollBack(run: Run, runs: readonly Run[]) {
    const version = history.versionOf(run);
    const { experiment, mode, onBreach, tolerance } = version;
    const tolerated = lastRunsBefore(run, runs, tolerance);
    const since = tolerated[0]?.window ?? run.window;
    const versions = history.versionsOf(run.job).slice(version.version - 1);
    return (
      experiment !== null &&
      run.cohort !== history.controlOf(experiment) &&
      mode === 'ENFORCE' &&
      onBreach === 'ROLLBACK' &&
      version.createdAt < run.window &&
      versions.every(({ cohorts }) => cohorts.includes(run.cohort)) &&
      history.resumedAt(run) <= since &&
      [run, ...tolerated].every((each) => history.rollbacksDuring(each).length === 0) &&
      tolerated.length === tolerance &&
      tolerated.every((each) => isDead(each) && each.deadline <= run.deadline)
    );
  }

  /** Whether the peer has missed every window since before this cohort was last on time. */
  function isLongDead(peer: Run, run: Run, runs: readonly Run[]) {
    const last = runsBefore(run, runs).findLast((each) => mayBeDone(reality, each));
    if (!last || !wasOnTime(reality, last, run.deadline)) return false;
    const earlier = runsBefore(peer, runs);
    const from = earlier.findLastIndex(({ window }) => window < last.window);
    return (
      from >= 0 &&
      [...earlier.slice(from), peer].every(
        (each) => each.excuse === null && !mayBeDone(reality, each),
      )
    );
  }

  function mayControlBeSilentElsewhere(run: Run) {
    const { experiment } = history.versionOf(run);
    const control = history.controlOf(experiment);
    return history
      .jobsOf(experiment!)
      .filter((job) => job !== run.job)
      .flatMap((job) => database.runsOf(job))
      .some((each) => each.cohort === control && each.deadline > run.window && !isOnTime(each));
  }

  /** Returns how the run's peers stood, if none of them shared its trouble. */
  function peersInWindow(run: Run, runs: readonly Run[]) {
    const others = runs.filter(
      ({ window, cohort }) => window === run.window && cohort !== run.cohort,
    );
    const rest = others.filter((each) => !wasOnTime(reality, each, run.deadline));
    if (!rest.every((each) => isLongDead(each, run, runs))) return undefined;
    // With no cohort to compare it with, it is compared with other jobs, if there are three.
    const jobs = new Set(history.versions.map(({ job }) => job));
    const isAlone = rest.length === others.length;
    if (isAlone && (jobs.size > 3 || mayControlBeSilentElsewhere(run))) return undefined;
    return rest.length > 0 ? ', beside a long-dead peer' : '';
  }

  function peersWithin(run: Run, runs: readonly Run[]) {
    const { job, window, opensAt, deadline } = run;
    const others = history.currentVersion(job).cohorts.filter((each) => each !== run.cohort);
    const isWell = (cohort: string) =>
      reality
        .executionsOf(job, cohort)
        .some(
          (each) =>
            reality.endsOf(each).earliest >= window && wasDoneBy(reality, each, deadline, deadline),
        ) &&
      !history.wasHalted(history.versionOf(run), cohort, opensAt, Infinity) &&
      runs.every(
        (each) =>
          each.cohort !== cohort ||
          each.deadline <= opensAt ||
          each.deadline > deadline ||
          (isOnTime(each) && wasOnTime(reality, each, deadline)),
      );
    return others.length > 0 && others.every(isWell) ? '' : undefined;
  }

  world.on('changesCommitted', ({ decisions }) => {
    for (const decision of decisions) {
      const run = database.run(decision.runId)[0]!;
      const { experiment, within } = history.versionOf(run);
      if (experiment === null || reality.isReportPending(run.job)) continue;
      const trouble = isDead(run) ? 'were dead' : hasFailed(run, decision) && 'failed';
      if (!trouble || mayBeBlocked(reality, database, run)) continue;
      const runs = database.runsOf(run.job);
      const peers = mayRollBack(run, runs)
        ? (within ? peersWithin : peersInWindow)(run, runs)
        : undefined;
      if (peers === undefined) continue;

      world.recordJudgement(`treatments that alone ${trouble}${peers}`);
      if (history.upstreamOf(run.job))
        world.recordJudgement('treatments that alone were in trouble, after healthy upstream work');
      if (
        realOutages.possible.some(
          (each) => each.startedAt < run.deadline && each.endedAt > run.opensAt,
        )
      )
        world.recordJudgement(`treatments that alone ${trouble}, despite an outage`);
      check(
        decision.action === 'ROLLBACK',
        'Reality: a treatment that alone is dead or fails is rolled back',
        { decision, run },
      );
    }
  });
}
