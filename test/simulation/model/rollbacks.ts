// Guarantee 5: a hold touches only the cohort that breached, and only as its job's settings allow.
// The checks in `reality/` judge whether a rollback or a freeze was deserved.
import type { CheckContext } from './check-context.ts';
import type { Decision, Run } from './database-reader.ts';
import { clearsItself, isOnTime } from './history.ts';
import { lastRunsBefore, wasOnTime } from './reality/run-facts.ts';

const severityOf = (action: string) => ['ALERT', 'FREEZE', 'ROLLBACK'].indexOf(action);

export function checkRollbacks({ world, database, history, reality, check }: CheckContext) {
  const requestedHolds = new Set<string>();
  /** What was known before the commit that is being checked, which may also hold edits and resumes. */
  let before = { versions: history.versions, resumes: new Map<string, number>() };

  /** When the run's cohort was last resumed, as of before this commit and after it. */
  const resumesOf = (run: Run) => [
    before.resumes.get(`${history.versionOf(run).experiment} ${run.cohort}`) ?? 0,
    history.resumedAt(run),
  ];

  /** Returns why the breach may cause no hold, if there is a reason. */
  function reasonToAlert(run: Run, { observedState }: Decision) {
    const { job, cohort, window } = run;
    const { experiment, tolerance } = history.versionOf(run);
    const isRemoved = [before.versions, history.versions].every(
      (versions) => !versions.findLast((each) => each.job === job)?.cohorts.includes(cohort),
    );
    if (experiment === null) return 'outside an experiment';
    if (isRemoved) return 'of a removed cohort';
    if (window < Math.min(...resumesOf(run))) return 'from before a resume';
    if (history.rollbacksDuring(run).length > 0 && !['FAILED', 'UNCERTAIN'].includes(observedState))
      return 'that a withdrawn rollback may have stopped';
    if (!history.versionAt(job, window + 1)?.cohorts.includes(cohort))
      return 'from before a definition';
    const earlier = tolerance > 0 ? lastRunsBefore(run, database.runsOf(job), tolerance) : [];
    const isTolerated =
      earlier.length < tolerance || earlier.some((each) => wasOnTime(reality, each));
    return isTolerated ? 'within the tolerance' : undefined;
  }

  function checkAction(decision: Decision, run: Run) {
    const { onBreach, onWidespread, tolerance, version, createdAt } = history.versionOf(run);
    const { action, rule } = decision;
    const reason = reasonToAlert(run, decision);
    if (reason) {
      world.recordJudgement(`breaches ${reason}`);
      check(action === 'ALERT', `5. A breach ${reason} holds nothing`, decision);
      return;
    }
    const limits = [onBreach, rule === 'WIDESPREAD' ? onWidespread : 'ROLLBACK'];
    check(
      limits.every((limit) => severityOf(action) <= severityOf(limit)),
      "5. No action is more severe than its job's settings allow",
      decision,
    );
    const mustHold =
      tolerance === 0 &&
      history.rollbacksDuring(run).length === 0 &&
      onBreach !== 'ALERT' &&
      onWidespread !== 'ALERT' &&
      Math.max(createdAt + 1, ...resumesOf(run)) <= run.window &&
      history
        .versionsOf(run.job)
        .slice(version - 1)
        .every(({ cohorts }) => cohorts.includes(run.cohort));
    check(
      !mustHold || action !== 'ALERT',
      '5. A breach in an experiment holds its cohort',
      decision,
    );
  }

  const isHeld = (run: Run, signal: string) =>
    history
      .holdsOn(run)
      .some((hold) => hold.signal === signal && (hold.endedAt ?? Infinity) >= history.now);

  function checkEnforcement(decision: Decision, run: Run) {
    const { action: signal, rule, enforced } = decision;
    const isEnforced = history.versionOf(run).mode === 'ENFORCE';
    check(Boolean(enforced) === isEnforced, "5. A decision has its job's mode", decision);
    if (!isEnforced || signal === 'ALERT' || isHeld(run, signal)) return;

    // A freeze that clears itself is not placed if the cohort has been on time since.
    const isOnTimeSince = database
      .runsOf(run.job)
      .some((each) => each.cohort === run.cohort && each.window >= run.window && isOnTime(each));
    check(
      clearsItself({ signal, rule }) && isOnTimeSince,
      '5. A hold commits with its decision',
      decision,
    );
  }

  world.on('holdRequested', (signal, experiment, cohort) =>
    requestedHolds.add(`${signal} ${experiment} ${cohort}`),
  );

  world.on('changesCommitted', ({ decisions, withdrawn, placed, ended, trialsStarted }) => {
    const decidedHolds = new Set<string>();
    const allow = (signal: string, run: Run) =>
      decidedHolds.add(`${signal} ${history.versionOf(run).experiment} ${run.cohort}`);
    for (const decision of decisions) {
      const run = database.run(decision.runId)[0]!;
      checkAction(decision, run);
      checkEnforcement(decision, run);
      if (decision.enforced) allow(decision.action, run);
    }
    for (const { runId, withdrawal, enforced } of withdrawn)
      if (['OUTAGE', 'UPSTREAM'].includes(withdrawal!) && enforced)
        allow('FREEZE', database.run(runId)[0]!);

    for (const hold of placed) {
      const causes = hold.runId === null ? requestedHolds : decidedHolds;
      check(
        causes.has(`${hold.signal} ${hold.experiment} ${hold.cohort}`),
        '5. Only a decision or an operator places a hold',
        hold,
      );
    }

    before = { ...before, versions: history.versions };
    for (const { experiment, cohort } of [...ended, ...trialsStarted])
      before.resumes.set(`${experiment} ${cohort}`, history.lastRelease(experiment, cohort));
  });

  world.on('reportAcknowledged', (_report, { status, runId }) => {
    if (status !== 'HALTED') return;
    const run = database.run(runId)[0]!;
    const isHalted = history.wasHalted(
      history.versionOf(run),
      run.cohort,
      history.now - 1,
      Infinity,
    );
    check(isHalted, '5. Only a cohort that is rolled back is halted', runId);
  });
}
