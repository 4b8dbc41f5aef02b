import { decide, isBreach } from '@runledger/rules';
import type { Action, DueRunFragment, Finding } from './generated/graphql.ts';

export type DueRun = DueRunFragment;

export interface Verdict {
  readonly finding: Finding;
  readonly action: Action;
}

const instantOf = (text: string | null): number | null => (text ? Date.parse(text) : null);

/**
 * Applies the decision rules to a run from `dueRuns`. Returns the finding and the action, or
 * undefined if the run is not a breach. A finding says what was observed, not what caused it.
 *
 * @param now The time on the ledger's clock, not on this machine's.
 */
export function evaluate(run: DueRun, now: string): Verdict | undefined {
  const facts = {
    ...run,
    window: Date.parse(run.window),
    deadline: Date.parse(run.deadline),
    startedAt: instantOf(run.startedAt),
    finishedAt: instantOf(run.finishedAt),
  };
  if (!isBreach(facts, Date.parse(now))) return undefined;

  const resumedAt = instantOf(run.circumstances.resumedAt);
  const { finding, action } = decide(facts, run.policy, { ...run.circumstances, resumedAt });
  return { finding, action };
}
