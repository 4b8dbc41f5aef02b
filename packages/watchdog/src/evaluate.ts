import type { Action, DueRunFragment, Finding, RunState } from './generated/graphql.ts';

export type DueRun = DueRunFragment;

export interface Verdict {
  readonly finding: Finding;
  readonly action: Action;
}

const FINDINGS: Record<RunState, Finding> = {
  SCHEDULED: 'NOT_STARTED',
  SKIPPED: 'NOT_STARTED',
  RUNNING: 'UNFINISHED',
  UNCERTAIN: 'UNFINISHED',
  FAILED: 'FAILED',
  SUCCEEDED: 'FINISHED_LATE',
};

/**
 * All of the watchdog's judgement: what was observed of a run and what follows, or nothing if it is
 * no breach. It says what was seen, never why.
 *
 * @param now The ledger's clock, not this machine's.
 */
export function evaluate(run: DueRun, now: string): Verdict | undefined {
  const deadline = Date.parse(run.deadline);
  const onTime = run.state === 'SUCCEEDED' && Date.parse(run.finishedAt ?? now) <= deadline;
  if (onTime || run.excuse !== null || Date.parse(now) < deadline) return undefined;

  const finding = FINDINGS[run.state];
  return { finding, action: actionFor(run, finding) };
}

function actionFor({ window, policy, circumstances }: DueRun, finding: Finding): Action {
  const { removed, resumedAt, earlierBreaches, duringOutage } = circumstances;
  const beforeResume = resumedAt !== null && Date.parse(window) < Date.parse(resumedAt);
  const tolerated = earlierBreaches < policy.tolerance;

  if (policy.experiment === null || removed || beforeResume || tolerated) return 'ALERT';
  if (duringOutage && finding !== 'FAILED' && policy.onBreach === 'ROLLBACK') return 'FREEZE';
  return policy.onBreach;
}
