// A trial is passed only by work that really was on time. A miss fails it, and is announced.
import type { CheckContext } from '../check-context.ts';
import type { Decision } from '../database-reader.ts';
import type { Trial } from '../history.ts';
import { timeOf } from './execution.ts';
import { isMissed, owedWork } from './owed-work.ts';
import { missingProof } from './proof.ts';

export function checkTrials(context: CheckContext) {
  const { world, database, history, reality, inbox, check, eventually } = context;
  /** The failed trials, with the jobs whose breaches failed them. */
  const failures: { readonly trial: Trial; readonly jobs: readonly string[] }[] = [];

  function checkPass(trial: Trial) {
    const { holdId, experiment, cohort, startedAt: since } = trial;
    const versions = history
      .jobsOf(experiment)
      .map((job) => history.currentVersion(job))
      .filter(({ cohorts }) => cohorts.includes(cohort));
    const grounds = database
      .decisions()
      .filter((each) => each.holdId === holdId && !each.withdrawal);
    const { runId } = history.holds.find(({ id }) => id === holdId)!;
    const breached = versions.filter(({ job }) =>
      [runId, ...grounds.map((each) => each.runId)].some((id) => id?.startsWith(`${job}/`)),
    );

    world.recordJudgement('trials that were passed');
    for (const version of breached.length > 0 ? breached : versions) {
      const objection = missingProof(reality, version, cohort, { since, now: history.now });
      check(!objection, 'Reality: a trial is passed only after enough later work was on time', {
        ...{ trial, job: version.job, objection },
      });
    }
    for (const { job } of versions) {
      const miss = owedWork(reality, job, cohort).find(
        (owed) =>
          owed.opensAt >= since && owed.version.mode === 'ENFORCE' && isMissed(history, owed),
      );
      check(!miss, 'Reality: no trial is passed after a miss', [trial, job, timeOf(miss?.window)]);
    }
  }

  /** The runs of the trial that these decisions find in breach. */
  const breachesOf = ({ experiment, cohort, startedAt }: Trial, decisions: readonly Decision[]) =>
    decisions
      .flatMap(({ runId, enforced }) => (enforced ? database.run(runId) : []))
      .filter(
        (run) =>
          run.cohort === cohort &&
          run.window >= startedAt &&
          history.versionOf(run).experiment === experiment,
      );

  function checkFailure(trial: Trial, decisions: readonly Decision[]) {
    const isOverruled = history.commands
      .inProgressFor(trial)
      .some(({ name }) => name === 'rollBack' || name === 'freeze');
    if (isOverruled) {
      world.recordJudgement('trials that an operator ended');
      return;
    }

    // The holds of one cohort fail together, even if their trials began at different times.
    const jobs = history
      .trialsOf(trial.experiment, trial.cohort)
      .flatMap((each) => (each.endedAt === trial.endedAt ? breachesOf(each, decisions) : []))
      .map(({ job }) => job);
    world.recordJudgement('trials that a breach failed');
    check(jobs.length > 0, 'Reality: a trial fails only by a breach or an operator', trial);
    // Nobody is told of a cohort that has been removed.
    if (jobs.every((job) => history.currentVersion(job).cohorts.includes(trial.cohort)))
      failures.push({ trial, jobs });
  }

  world.on('changesCommitted', ({ decisions, trialsEnded }) => {
    for (const trial of trialsEnded) {
      if (trial.result === 'passed') checkPass(trial);
      if (trial.result === 'failed') checkFailure(trial, decisions);
    }
    for (const trial of history.trials.filter(({ result }) => !result)) {
      const [breach] = breachesOf(trial, decisions);
      check(!breach, 'Reality: a miss during a trial halts the work again', { trial, breach });
    }
  });

  /** A new message names the cohort, or is about the job's upstream and names the job. */
  function isAnnounced({ cohort, endedAt }: Trial, job: string) {
    const alertsOf = (each: string | undefined) =>
      inbox
        .threadsOf(each)
        .flatMap(({ alerts }) => alerts)
        .filter(({ at }) => at >= endedAt && at <= inbox.dueBy(job, endedAt));
    return (
      alertsOf(job).some(
        ({ cohorts, hasMore }) => hasMore || cohorts.some((each) => each.cohort === cohort),
      ) || alertsOf(history.upstreamOf(job)).some(({ jobsBehind }) => jobsBehind.includes(job))
    );
  }

  eventually('Reality: a failed trial is announced', () =>
    failures.find(({ trial, jobs }) => !jobs.some((job) => isAnnounced(trial, job))),
  );
  eventually('Reality: a trial of healthy work is passed', () =>
    history.trials.find(({ result }) => !result),
  );
}
