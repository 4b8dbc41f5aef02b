// The ledger records an outage only when it had one, and a known outage causes no rollback.
import type { CheckContext } from './check-context.ts';
import { couldSilence } from './reality/run-facts.ts';

export function checkOutages(context: CheckContext) {
  const { world, database, history, reality, realOutages, check } = context;

  world.on('snapshotTaken', () => {
    const { possible } = realOutages;
    for (const outage of history.outages)
      check(
        possible.some(
          (each) => each.startedAt <= outage.startedAt && each.endedAt >= outage.endedAt,
        ),
        '5. Every recorded outage really happened',
        { outage, possible },
      );
  });

  // This uses the outages that really happened, in case the ledger failed to record one.
  world.on('changesCommitted', ({ decisions }) => {
    for (const decision of decisions) {
      const run = database.run(decision.runId)[0]!;
      const { observedState, observedAt, action } = decision;
      const isLapsed = observedState === 'UNCERTAIN' && run.errorCode === 'LEASE_EXPIRED';
      const { standstills } = realOutages;
      const lostMs = standstills
        .map(
          ({ startedAt, endedAt }) =>
            Math.min(endedAt, run.deadline) - Math.max(startedAt, run.window),
        )
        .reduce((sum, length) => sum + Math.max(0, length), 0);
      const isExplained =
        observedState === 'SUCCEEDED'
          ? run.finishedAt! - run.deadline <= lostMs
          : (isLapsed || observedState === 'SCHEDULED' || observedState === 'RUNNING') &&
            couldSilence(reality, standstills, run, observedAt);
      if (!isExplained || history.versionOf(run).experiment === null) continue;
      world.recordJudgement('breaches that an outage could have caused');
      check(action !== 'ROLLBACK', '5. An outage causes no rollback', { decision, run });
    }
  });
}
