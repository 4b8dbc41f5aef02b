import { attemptWithKey } from '../domain/evidence.ts';
import type { Instant } from '../domain/instant.ts';
import { renew } from '../domain/lease.ts';
import type { Call } from './ledger.ts';
import { hearReport, type ReportInput } from './report.ts';

export interface Lease {
  readonly held: boolean;
  readonly halted: boolean;
  readonly expiresAt: Instant | null;
}

export const renewLease = (call: Call, input: ReportInput): Promise<Lease> =>
  hearReport(call, input, async (report, tx) => {
    const lost = { held: false, halted: report.rolledBack, expiresAt: null };
    const attempt = attemptWithKey(report.evidence, report.key);
    if (!attempt) return lost;

    const evidence = renew(report.evidence, attempt, tx.now);
    await report.save(evidence);
    const renewed = attemptWithKey(evidence, report.key);
    return renewed?.state === 'RUNNING'
      ? { ...lost, held: true, expiresAt: renewed.leaseExpiresAt }
      : lost;
  });
