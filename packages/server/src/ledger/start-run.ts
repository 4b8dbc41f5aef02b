import { type Attempt, attemptWithKey } from '../domain/evidence.ts';
import { optionalReference } from '../domain/limits.ts';
import { Refusal } from '../domain/refusal.ts';
import type { Run } from '../domain/run.ts';
import { describeStandstill } from '../domain/standstill.ts';
import { start, type StartStatus } from '../domain/start.ts';
import { aboutRun } from './evidence.ts';
import type { Call } from './ledger.ts';
import { hearReport, type ReportInput } from './report.ts';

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
    const { status, evidence } = start(report.evidence, request, tx.now);
    if (status === 'ALREADY_SUCCEEDED' && !input.plain && input.run.window == null) {
      // No window opens while time stands still, so that success may be of earlier work.
      const standstill = describeStandstill(tx.now - tx.clock);
      if (standstill) throw new Refusal('UNAVAILABLE', standstill);
    }
    await report.save(evidence);

    const { run } = evidence;
    if (status === 'STARTED') return { status, run, attempt: attemptWithKey(evidence, key) };
    const actor = call.caller.name;
    tx.emit({ type: 'START_REFUSED', ...(await aboutRun(tx, run)), actor, reason: status });
    return { status, run, attempt: undefined };
  });
}
