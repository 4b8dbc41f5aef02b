import { type Correction, trueTime } from '../../domain/clock/correction.ts';
import type { Decision } from '../../domain/decisions/decision.ts';
import type { AffectedCohort } from '../../domain/incidents/affected-cohort.ts';
import type { Incident } from '../../domain/incidents/incident.ts';
import { newestFailingRun } from '../../store/queries/clock/failing-runs.ts';
import { affectedCohorts, decisions, incidents } from '../../store/tables/index.ts';
import { groupBy } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { reviewIncidents } from '../incidents/review-incidents.ts';

/** Points a cohort at its newest real trouble, or releases it if it has none. */
async function correctCohort(
  tx: Transaction,
  { job }: Incident,
  affected: AffectedCohort,
  { since }: Correction,
): Promise<AffectedCohort> {
  const isVoid = affected.window > tx.now;
  const mayBeWrong =
    affected.deadline > since && affected.status === 'FAILING' && !affected.afterSuccess;
  if (!isVoid && !mayBeWrong) return affected;

  const isRemoved = affected.status === 'REMOVED';
  const run = isRemoved ? undefined : await newestFailingRun(tx, { job, cohort: affected.cohort });
  if (!run) {
    const status = isRemoved ? 'REMOVED' : 'RECOVERED';
    return { ...affected, status, withdrawal: 'WRONG_CLOCK' };
  }
  const { id: runId, window, deadline, state, revision } = run;
  const decision = await tx.get(decisions, { withdrawnAt: null, runId });
  const { finding = null, rule = null, explanation = null, action = 'ALERT' } = decision ?? {};
  return {
    ...affected,
    ...{ runId, window, deadline, state, revision, finding, rule, explanation, action },
    ...{ status: 'FAILING', afterSuccess: false, withdrawal: null },
  };
}

/** Resolves the incidents that only the wrong time caused, and corrects the others. */
export async function correctIncidents(
  tx: Transaction,
  correction: Correction,
  voidDecisions: readonly Decision[],
): Promise<void> {
  const counted = voidDecisions.filter(({ enforced, tolerated }) => enforced && !tolerated);
  const voidByJob = groupBy(counted, ({ job }) => job);
  const corrected = await Promise.all(
    (await tx.find(incidents, { resolvedAt: null })).map(async (incident) => {
      const before = await tx.all(affectedCohorts, { incident: incident.id });
      const after = await Promise.all(
        before.map((affected) => correctCohort(tx, incident, affected, correction)),
      );
      for (const affected of after) tx.put(affectedCohorts, affected);
      const voidCount = voidByJob.get(incident.job)?.length ?? 0;
      return {
        ...incident,
        failingCount: after.filter(({ status }) => status === 'FAILING').length,
        breachCount: Math.max(0, incident.breachCount - voidCount),
        ...{ reviewFrom: tx.now, reviewBy: tx.now },
      };
    }),
  );
  for (const incident of corrected) tx.put(incidents, incident);
  await reviewIncidents(tx, corrected);
}

export async function correctAcknowledgements(
  tx: Transaction,
  correction: Correction,
): Promise<void> {
  const where = { $or: [{ resolvedAt: null }, { resolvedAt: { $gte: correction.since } }] };
  for (const incident of await tx.find(incidents, where)) {
    const { acknowledgement } = incident;
    if (!acknowledgement) continue;
    const at = trueTime(correction, acknowledgement.at);
    tx.put(incidents, { ...incident, acknowledgement: { ...acknowledgement, at } });
  }
}
