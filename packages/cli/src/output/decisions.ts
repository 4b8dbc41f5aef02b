import type { Action, DecisionRule } from '../generated/graphql.ts';

interface Decision {
  readonly action: Action;
  readonly rule: DecisionRule | null;
  readonly enforced: boolean;
  readonly withdrawnAt: string | null;
}

/** As in `ROLLBACK (ISOLATED, withdrawn)`. */
export function formatDecision({ action, rule, enforced, withdrawnAt }: Decision): string {
  const notes = [rule, !enforced && 'shadow', withdrawnAt && 'withdrawn'].filter(Boolean);
  return notes.length > 0 ? `${action} (${notes.join(', ')})` : action;
}
