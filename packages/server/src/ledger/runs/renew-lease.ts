import { attemptWithKey } from '../../domain/runs/evidence.ts';
import { renew } from '../../domain/runs/lease.ts';
import type { Run } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import type { CallerContext } from '../ledger.ts';
import { handleReport, type ReportInput } from './handle-report.ts';

export interface Lease {
  readonly run: Run;
  readonly held: boolean;
  readonly halted: boolean;
  readonly expiresAt: Instant | null;
}

export const renewLease = (context: CallerContext, input: ReportInput): Promise<Lease> =>
  handleReport(context, input, async (report, tx) => {
    const { run } = report.evidence;
    const attempt = attemptWithKey(report.evidence, report.key);
    const halted = report.halted && !attempt?.fallback;
    const notHeld = { run, held: false, halted, expiresAt: null };
    if (!attempt) return notHeld;

    const evidence = renew(report.evidence, attempt, halted, tx.now);
    await report.save(evidence);
    const renewed = attemptWithKey(evidence, report.key);
    return renewed?.state === 'RUNNING'
      ? { ...notHeld, run: evidence.run, held: true, expiresAt: renewed.leaseExpiresAt }
      : notHeld;
  });
