// These texts say what the ledger did about a breach, and whether that still stands.
import { clearsItself, isHarsher } from '@runledger/rules';
import type { Action, IncidentFragment } from '../generated/graphql.ts';
import type { AffectedCohort } from './describe-observation.ts';
import { formatCount } from './format.ts';

const HOLD_TEXT: Record<Action, string | null> = {
  ALERT: null,
  FREEZE: 'frozen',
  ROLLBACK: 'rolled back',
};

const isWithdrawn = ({ withdrawalReason }: AffectedCohort): boolean => withdrawalReason !== null;

/**
 * An incident's `action` is the harshest that it ever had. This leaves out withdrawn actions, if
 * the message lists every cohort.
 */
export function standingAction({ action, cohorts, cohortCount }: IncidentFragment): Action {
  if (cohorts.length < cohortCount || !cohorts.some(isWithdrawn)) return action;
  return cohorts
    .filter((each) => !isWithdrawn(each))
    .reduce<Action>(
      (worst, each) => (isHarsher(each.action, worst) ? each.action : worst),
      'ALERT',
    );
}

/** As in "1 rollback withdrawn". Undefined if no listed cohort's hold was withdrawn. */
export function summariseWithdrawals(incident: IncidentFragment): string | undefined {
  const { cohorts, cohortCount } = incident;
  const counts = (['ROLLBACK', 'FREEZE'] as const).flatMap((action) => {
    const count = cohorts.filter((each) => isWithdrawn(each) && each.action === action).length;
    return count > 0 ? formatCount(count, action.toLowerCase()) : [];
  });
  if (counts.length === 0) return undefined;
  return `${cohorts.length < cohortCount ? 'at least ' : ''}${counts.join(' and ')} withdrawn`;
}

/** The end of the title of a message about one cohort. */
export function formatCohortSuffix(incident: IncidentFragment, affected: AffectedCohort): string {
  if (isWithdrawn(affected)) return ` (${affected.action.toLowerCase()} withdrawn)`;
  const hold = HOLD_TEXT[incident.action];
  if (!hold) return '';
  // Only a breach places a hold. Without a finding, the hold is from an earlier breach.
  if (!affected.finding) return ` (${hold} earlier)`;
  return ` (${hold}${clearsItself(affected) ? ', clears by itself' : ''})`;
}

/** The end of the title of a message about several cohorts. */
export function formatGroupSuffix(incident: IncidentFragment): string {
  const action = standingAction(incident);
  const held = incident.cohorts.filter((each) => each.action !== 'ALERT' && !isWithdrawn(each));
  const clears = action === 'FREEZE' && held.length > 0 && held.every(clearsItself);
  const withdrawals = summariseWithdrawals(incident);
  return [
    action !== 'ALERT' && `, with the action ${action}`,
    clears && ', which clears by itself',
    withdrawals && ` (${withdrawals})`,
  ]
    .filter(Boolean)
    .join('');
}

/** The sentences that follow a cohort's facts: the rule that applied, and any withdrawal. */
export function formatGrounds({ rule, explanation, withdrawalReason }: AffectedCohort): string {
  const sentences = [
    // Most jobs are in no experiment, and their messages have no use for that rule.
    rule && rule !== 'NO_EXPERIMENT' && `Rule ${rule}${explanation ? `: ${explanation}` : ''}.`,
    withdrawalReason && `Withdrawn: ${withdrawalReason}`,
  ].filter(Boolean);
  return sentences.length > 0 ? `. ${sentences.join(' ')}` : '';
}
