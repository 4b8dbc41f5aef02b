import { type Attempt, attemptWithKey } from '../domain/evidence.ts';
import { lapse } from '../domain/lease.ts';
import { optionalReference } from '../domain/limits.ts';
import { Refusal } from '../domain/refusal.ts';
import type { Run } from '../domain/run.ts';
import { describeStandstill } from '../domain/standstill.ts';
import { obstacle, type Start, start, type StartStatus } from '../domain/start.ts';
import type { Transaction } from '../store/transaction.ts';
import { aboutRun, evidenceOf, saveEvidence } from './evidence.ts';
import type { Call } from './ledger.ts';
import { hearReport, type Report, type ReportInput } from './report.ts';
import { rivalsOf } from './unphased.ts';

export interface StartRunInput extends ReportInput {
  readonly revision?: string | null;
  readonly snapshot?: string | null;
  readonly idempotent?: boolean | null;
  readonly plain?: boolean | null;
}

export interface StartRunResult {
  readonly status: StartStatus;
  readonly run: Run;
  /** The caller's own attempt, if it may go ahead. */
  readonly attempt: Attempt | undefined;
}

/**
 * With no fixed phase each announcement opens a window, so the same work may be under way in
 * another run. The start is then that run's to refuse.
 */
async function reportToAnswer(
  tx: Transaction,
  own: Report,
  request: Start,
  actor: string,
): Promise<Report> {
  const { evidence, policy, receivedAt } = own;
  if (!request.guarded || attemptWithKey(evidence, own.key) || obstacle(evidence, request))
    return own;
  for (const rival of await rivalsOf(tx, policy, evidence.run, receivedAt)) {
    const stored = await evidenceOf(tx, rival);
    const lapsed = lapse(stored, receivedAt);
    if (obstacle(lapsed, request)) {
      return { ...own, evidence: lapsed, save: (after) => saveEvidence(tx, stored, after, actor) };
    }
  }
  return own;
}

export function startRun(call: Call, input: StartRunInput): Promise<StartRunResult> {
  const revision = optionalReference('revision', input.revision);
  const snapshot = optionalReference('snapshot', input.snapshot);

  return hearReport(call, input, async (report, tx) => {
    const { key, rolledBack } = report;
    const request = {
      ...{ key, rolledBack, revision, snapshot },
      guarded: report.inExperiment || !input.plain,
      idempotent: input.idempotent ?? false,
      startedAt: report.startedAt ?? report.receivedAt,
      lease: report.policy.lease,
    };
    const answered = await reportToAnswer(tx, report, request, call.caller.name);
    const { status, evidence } = start(answered.evidence, request, tx.now);
    if (status === 'ALREADY_SUCCEEDED' && !input.plain && input.run.window == null) {
      // No window opens while time stands still, so that success may be of earlier work.
      const standstill = describeStandstill(tx.now - tx.clock);
      if (standstill) throw new Refusal('UNAVAILABLE', standstill);
    }
    await answered.save(evidence);

    const { run } = evidence;
    if (status === 'STARTED') return { status, run, attempt: attemptWithKey(evidence, key) };
    const actor = call.caller.name;
    tx.emit({ type: 'START_REFUSED', ...(await aboutRun(tx, run)), actor, reason: status });
    return { status, run, attempt: undefined };
  });
}
