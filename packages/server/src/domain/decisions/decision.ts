import { type Action, isHarsher } from '@runledger/rules';
import type { NewHold } from '../hold.ts';
import type { JobVersion } from '../jobs/job.ts';
import { isBreach } from '../runs/health.ts';
import type { Run, RunKey, RunState } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';

export type Finding = 'NOT_STARTED' | 'UNFINISHED' | 'FAILED' | 'FINISHED_LATE';
export type DecisionStatus = 'RECORDED' | 'DUPLICATE' | 'STALE' | 'NOT_DUE';

/** The decision for one breach. It never changes, even if more reports arrive later. */
export interface Decision extends RunKey {
  readonly runId: string;
  /** The sequence number of the event that recorded it. */
  readonly seq: number;
  readonly deadline: Instant;
  readonly finding: Finding;
  readonly action: Action;
  readonly enforced: boolean;
  readonly duringOutage: boolean;
  readonly tolerated: boolean;
  readonly observedState: RunState;
  readonly observedAt: Instant;
  readonly policyVersion: number;
  readonly experiment: string | null;
  readonly actor: string;
}

export interface ProposedDecision {
  readonly runId: string;
  readonly runVersion: number;
  readonly finding: Finding;
  readonly action: Action;
}

/** What a decision depends on, beyond the run itself. */
export interface DecisionContext {
  readonly jobVersion: JobVersion;
  /** Whether the run's job or cohort has since been removed. */
  readonly removed: boolean;
  readonly duringOutage: boolean;
  readonly resumedAt: Instant | null;
  /** The number of consecutive breaches before this one, capped at the job's tolerance. */
  readonly earlierBreaches: number;
}

const FINDING_BY_STATE: Record<RunState, Finding> = {
  SCHEDULED: 'NOT_STARTED',
  SKIPPED: 'NOT_STARTED',
  RUNNING: 'UNFINISHED',
  UNCERTAIN: 'UNFINISHED',
  FAILED: 'FAILED',
  SUCCEEDED: 'FINISHED_LATE',
};

const isTolerated = ({ earlierBreaches, jobVersion }: DecisionContext): boolean =>
  earlierBreaches < jobVersion.tolerance;

/** A worker reported a FAILED run itself. Any other finding may be due to a lost report. */
const isBlamedOnOutage = (finding: Finding, duringOutage: boolean): boolean =>
  duringOutage && finding !== 'FAILED';

/**
 * The most severe action that the rules allow. The watchdog implements the same rules separately,
 * and both must agree before a cohort is halted.
 */
export function harshestAction(run: Run, decisionContext: DecisionContext): Action {
  const { jobVersion, removed, resumedAt, duringOutage } = decisionContext;
  if (jobVersion.experiment === null || removed || isTolerated(decisionContext)) return 'ALERT';
  if (resumedAt !== null && run.window < resumedAt) return 'ALERT';

  const action = isBlamedOnOutage(FINDING_BY_STATE[run.state], duringOutage)
    ? 'FREEZE'
    : 'ROLLBACK';
  return isHarsher(action, jobVersion.onBreach) ? jobVersion.onBreach : action;
}

export function checkDecision(
  proposed: ProposedDecision,
  run: Run,
  decisionContext: DecisionContext,
  now: Instant,
): DecisionStatus {
  if (run.decided) return 'DUPLICATE';
  if (!isBreach(run, now)) return 'NOT_DUE';
  const stale =
    proposed.runVersion !== run.version ||
    proposed.finding !== FINDING_BY_STATE[run.state] ||
    isHarsher(proposed.action, harshestAction(run, decisionContext));
  return stale ? 'STALE' : 'RECORDED';
}

export function createDecision(
  run: Run,
  { finding, action }: ProposedDecision,
  decisionContext: DecisionContext,
  record: Pick<Decision, 'seq' | 'actor' | 'observedAt'>,
): Decision {
  const { job, cohort, window, deadline, policyVersion } = run;
  const { jobVersion, duringOutage } = decisionContext;
  return {
    runId: run.id,
    ...{ job, cohort, window, deadline, policyVersion, finding, action, duringOutage },
    ...record,
    enforced: jobVersion.mode === 'ENFORCE',
    tolerated: isTolerated(decisionContext),
    observedState: run.state,
    experiment: jobVersion.experiment,
  };
}

const FINDING_DESCRIPTIONS: Record<Finding, string> = {
  NOT_STARTED: 'had not started by its deadline',
  UNFINISHED: 'had not finished by its deadline',
  FAILED: 'had failed, and its deadline passed',
  FINISHED_LATE: 'finished after its deadline',
};

/** The hold that a decision puts on its cohort, if any. */
export function holdFor(decision: Decision): NewHold | undefined {
  const { experiment, cohort, job, runId, action, finding, actor } = decision;
  if (!decision.enforced || experiment === null || action === 'ALERT') return undefined;
  const outage = isBlamedOnOutage(finding, decision.duringOutage);
  return {
    signal: action,
    ...{ experiment, cohort, job, runId, actor },
    clearsFrom: outage ? decision.window : null,
    reason: `${runId} ${FINDING_DESCRIPTIONS[finding]}${outage ? ', during an outage of the ledger' : ''}.`,
  };
}
