// Promise 5: a rollback touches only the cohort that breached, and never follows from silence
// during a known outage.
import type { Decision, Hold, Run } from './books.ts';
import { touches } from './history.ts';
import type { Model } from './model.ts';
import { trackOutages } from './outages.ts';

const HARSHNESS = ['ALERT', 'FREEZE', 'ROLLBACK'];

export function checkRollbacks(model: Model) {
  const { world, books, history, check } = model;
  const outages = trackOutages(model);
  const ordered = new Set<string>();

  const wasResumedSince = (run: Run, holds: readonly Hold[]) =>
    history
      .holdsOn(run, holds)
      .some(({ endedAt, cleared }) => !cleared && (endedAt ?? 0) > run.window);

  function harshestFor(run: Run, { finding }: Decision, holdsBefore: readonly Hold[]) {
    const { experiment, onBreach } = history.policyOf(run);
    if (experiment === null || wasResumedSince(run, holdsBefore)) return 'ALERT';
    const blameless = finding !== 'FAILED' && outages.all().some((each) => touches(each, run));
    return blameless && onBreach === 'ROLLBACK' ? 'FREEZE' : onBreach;
  }

  function softestFor(run: Run, { finding }: Decision) {
    const { experiment, onBreach, tolerance } = history.policyOf(run);
    const hasLeft = history
      .versionsOf(run.job)
      .some(({ cohorts }) => !cohorts.includes(run.cohort));
    if (!experiment || tolerance > 0 || hasLeft || wasResumedSince(run, history.holds))
      return 'ALERT';
    const blameless = finding !== 'FAILED' && books.outages().some((each) => touches(each, run));
    return blameless && onBreach === 'ROLLBACK' ? 'FREEZE' : onBreach;
  }

  world.on('orderedRollback', (experiment, cohort) => ordered.add(`${experiment} ${cohort}`));

  world.on('wrote', ({ decisions, holdsBefore }) => {
    const earned = new Set<string>();
    for (const decision of decisions) {
      const run = books.run(decision.runId)[0]!;
      const { experiment, mode } = history.policyOf(run);
      const [least, action, most] = [
        softestFor(run, decision),
        decision.action,
        harshestFor(run, decision, holdsBefore),
      ].map((each) => HARSHNESS.indexOf(each));
      check(action! <= most!, '5. No action is harsher than its circumstances allow', [
        decision,
        run,
      ]);
      check(action! >= least!, '5. No action is softened without a cause', [decision, run]);
      if (decision.action !== 'ROLLBACK' || mode !== 'ENFORCE') continue;

      earned.add(`${experiment} ${run.cohort}`);
      const isHeld = history
        .holdsOn(run)
        .some(
          ({ signal, endedAt }) => signal === 'ROLLBACK' && (endedAt ?? Infinity) >= history.now,
        );
      check(isHeld, '5. A rollback commits with its decision', decision);
    }

    for (const hold of history.holds.slice(holdsBefore.length)) {
      const causes = hold.runId === null ? ordered : earned;
      if (hold.signal === 'ROLLBACK')
        check(
          causes.has(`${hold.experiment} ${hold.cohort}`),
          '5. Only a cohort that breached is rolled back',
          hold,
        );
    }
  });

  world.on('acknowledged', (_report, { status, runId }) => {
    if (status !== 'HALTED') return;
    const isHeld = history
      .holdsOn(books.run(runId)[0]!)
      .some(({ signal, endedAt }) => signal === 'ROLLBACK' && (endedAt ?? Infinity) >= history.now);
    check(isHeld, '5. Only a cohort that is rolled back is halted', runId);
  });

  world.on('audited', () => {
    for (const outage of books.outages()) {
      const happened = outages.ofServer.some(
        ({ startedAt, endedAt }) => startedAt <= outage.endedAt && endedAt >= outage.startedAt,
      );
      check(happened || outage.cause === 'UNREACHABLE', '5. No outage is made up', outage);
    }
  });
}
