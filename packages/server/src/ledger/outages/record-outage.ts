import { lengthOf, mergeOutages, type Outage } from '../../domain/outages/outage.ts';
import { reviveExtendedLease } from '../../domain/runs/lease.ts';
import { extendLeases } from '../../store/queries/outages/extend-leases.ts';
import { setAsideRunsInOutage } from '../../store/queries/slo/update-rollups.ts';
import { attempts, EVERY_JOB, outages, outageScopes } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { hashOf } from '../access/authenticator.ts';
import { applyTransition } from '../runs/save-evidence.ts';
import { softenDecisionsAfterOutage } from '../withdrawals/withdraw-decisions.ts';

/** Stores or extends an outage, and corrects the leases and the decisions that it affects. */
export async function recordOutage(tx: Transaction, outage: Outage): Promise<void> {
  const { startedAt, endedAt, jobs } = outage;
  const scope = jobs ? hashOf(jobs.toSorted().join()) : EVERY_JOB;
  const touching = { scope, endedAt: { $gte: startedAt }, startedAt: { $lte: endedAt } };
  const existing = await tx.find(outages, touching);
  const merged = mergeOutages(outage, existing);
  await setAsideRunsInOutage(tx, outage);
  await tx.remove(outages, touching);
  tx.put(outages, { ...merged, scope });
  if (existing.length === 0) {
    for (const pattern of jobs ?? [EVERY_JOB]) tx.put(outageScopes, { scope, pattern });
    tx.emit({ type: 'OUTAGE_RECORDED', reason: outage.cause });
  }

  const addedMs = existing.reduce((rest, known) => rest - lengthOf(known), lengthOf(merged));
  await extendLeases(tx, outage, addedMs);
  const lapsed = await tx.find(attempts, { state: 'UNCERTAIN', leaseExpiresAt: { $gt: tx.now } });
  await applyTransition(tx, lapsed, (evidence) => reviveExtendedLease(evidence, tx.now));
  await softenDecisionsAfterOutage(tx, merged);
}
