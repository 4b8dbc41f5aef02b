import {
  type Action,
  type Circumstances,
  clearsItself,
  decide,
  type Finding,
  isBreach,
  type Rule,
  softerOf,
} from '@runledger/rules';
import type { NewHold } from '../holds/hold.ts';
import type { JobVersion } from '../jobs/job.ts';
import type { Run, RunKey, RunState } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';
import type { UpstreamRun } from './upstream.ts';
import type { Withdrawal } from './withdrawal.ts';

export type DecisionStatus = 'RECORDED' | 'DUPLICATE' | 'STALE' | 'NOT_DUE';

/** The decision for one breach. It is never rewritten, but it can be marked as withdrawn, once. */
export interface Decision extends RunKey {
  readonly runId: string;
  /** The sequence number of the event that recorded it. */
  readonly seq: number;
  readonly deadline: Instant;
  readonly finding: Finding;
  readonly action: Action;
  /** This and `explanation` are null on a decision that the first release stored. */
  readonly rule: Rule | null;
  readonly explanation: string | null;
  readonly enforced: boolean;
  readonly duringOutage: boolean;
  readonly tolerated: boolean;
  readonly observedState: RunState;
  readonly observedAt: Instant;
  readonly policyVersion: number;
  readonly experiment: string | null;
  readonly actor: string;
  /** The hold that it placed or, if its cohort already had one of that kind, added grounds to. */
  readonly holdId: number | null;
  readonly withdrawnAt: Instant | null;
  readonly withdrawal: Withdrawal | null;
}

export interface ProposedDecision {
  readonly runId: string;
  readonly runVersion: number;
  readonly action: Action;
}

export interface DecisionContext extends Circumstances {
  readonly jobVersion: JobVersion;
  readonly upstream: readonly UpstreamRun[];
}

/** Whether a breach needs its decision now. The store implements the same rule in SQL. */
export const isDue = (run: Run, now: Instant): boolean =>
  !run.decided && isBreach(run, now - run.reportWait);

export function checkDecision(proposed: ProposedDecision, run: Run, now: Instant): DecisionStatus {
  if (run.decided) return 'DUPLICATE';
  if (!isDue(run, now)) return 'NOT_DUE';
  return proposed.runVersion === run.version ? 'RECORDED' : 'STALE';
}

/** The watchdog and the server must both call for an action, so the softer of the two applies. */
export function createDecision(
  run: Run,
  proposed: ProposedDecision,
  context: DecisionContext,
  record: Pick<Decision, 'seq' | 'actor' | 'observedAt'>,
): Decision {
  const { job, cohort, window, deadline, policyVersion } = run;
  const { jobVersion, duringOutage, earlierBreaches } = context;
  const ruling = decide(run, jobVersion, context);
  return {
    runId: run.id,
    job,
    cohort,
    window,
    deadline,
    policyVersion,
    duringOutage,
    finding: ruling.finding,
    rule: ruling.rule,
    explanation: ruling.explanation,
    seq: record.seq,
    actor: record.actor,
    observedAt: record.observedAt,
    action: softerOf(ruling.action, proposed.action),
    enforced: jobVersion.mode === 'ENFORCE',
    tolerated: earlierBreaches < jobVersion.tolerance,
    observedState: run.state,
    experiment: jobVersion.experiment,
    holdId: null,
    withdrawnAt: null,
    withdrawal: null,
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
  const { experiment, cohort, job, runId, action, finding, rule, explanation, actor } = decision;
  if (!decision.enforced || experiment === null || action === 'ALERT') return undefined;
  return {
    signal: action,
    experiment,
    cohort,
    job,
    runId,
    rule,
    actor,
    clearsFrom: clearsItself(decision) ? decision.window : null,
    reason: `${runId} ${FINDING_DESCRIPTIONS[finding]}. Rule ${String(rule)}: ${String(explanation)}.`,
  };
}
