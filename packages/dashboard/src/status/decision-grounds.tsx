import type { ReactNode } from 'react';
import type { DecisionRule } from '../generated/graphql.ts';
import { RULE_LABELS } from '../text/labels.ts';

interface Props {
  readonly rule: DecisionRule | null;
  readonly explanation: string | null;
  readonly withdrawalReason: string | null;
}

/** Shows the rule that decided, what was observed, and why the decision was withdrawn, if it was. */
export function DecisionGrounds({ rule, explanation, withdrawalReason }: Props): ReactNode {
  return (
    <>
      {rule && RULE_LABELS[rule]}
      {explanation && <p className="detail">{explanation}</p>}
      {withdrawalReason && <p className="detail">Withdrawn: {withdrawalReason}</p>}
    </>
  );
}
