import { type Action, softerOf } from './action.ts';
import { type Finding, findingOf, type RunFacts } from './breach.ts';
import { compareWithPeers, type Peers } from './peers.ts';
import { isBlocking, type Upstream } from './upstream.ts';

/** In the order in which they apply. */
export const RULES = [
  'NO_EXPERIMENT',
  'REMOVED',
  'BEFORE_RESUME',
  'TOLERATED',
  'BEFORE_DEFINITION',
  'CONTROL',
  'UPSTREAM',
  'OUTAGE',
  'WIDESPREAD',
  'ISOLATED',
] as const;
export type Rule = (typeof RULES)[number];

/** The settings in the run's version of its job. */
export interface Settings {
  readonly experiment: string | null;
  readonly onBreach: Action;
  readonly onWidespread: Action;
  readonly tolerance: number;
}

/** What a decision depends on, beyond the run and its job's settings. */
export interface Circumstances {
  /** Whether the run's job or cohort has since been removed. */
  readonly removed: boolean;
  readonly resumedAt: number | null;
  /** The number of consecutive breaches before this one, capped at the job's tolerance. */
  readonly earlierBreaches: number;
  /** Whether the window opened before its job, schedule or cohort was defined. */
  readonly beforeDefinition: boolean;
  readonly isControl: boolean;
  readonly upstream: readonly Upstream[];
  /** The result of `isExplainedByOutage`. */
  readonly duringOutage: boolean;
  readonly peers: Peers | null;
}

export interface Ruling {
  readonly finding: Finding;
  readonly rule: Rule;
  readonly action: Action;
  /** What was observed that made the rule apply. It claims no cause, and names no job. */
  readonly explanation: string;
}

type Match = readonly [rule: Rule, action: Action, explanation: string];

function firstMatch(run: RunFacts, settings: Settings, circumstances: Circumstances): Match {
  const { experiment, tolerance, onWidespread } = settings;
  const { removed, resumedAt, earlierBreaches, beforeDefinition } = circumstances;

  if (experiment === null) return ['NO_EXPERIMENT', 'ALERT', 'the job is in no experiment'];
  if (removed) return ['REMOVED', 'ALERT', 'the job or cohort has been removed'];
  if (resumedAt !== null && run.window < resumedAt) {
    return ['BEFORE_RESUME', 'ALERT', "the window opened before the cohort's last hold ended"];
  }
  if (earlierBreaches < tolerance) {
    return ['TOLERATED', 'ALERT', `it is within the job's tolerance of ${tolerance}`];
  }
  if (beforeDefinition) {
    const explanation = 'the window opened before its job, schedule or cohort was defined';
    return ['BEFORE_DEFINITION', 'ALERT', explanation];
  }
  if (circumstances.isControl) return ['CONTROL', 'FREEZE', 'this is the control cohort'];
  if (circumstances.upstream.some(isBlocking)) {
    return ['UPSTREAM', 'FREEZE', 'a job that it runs after was in trouble'];
  }
  if (circumstances.duringOutage && findingOf(run) !== 'FAILED') {
    return ['OUTAGE', 'FREEZE', 'an outage of the ledger could have blocked or delayed its report'];
  }
  const { isWidespread, explanation } = compareWithPeers(run, circumstances.peers);
  return isWidespread
    ? ['WIDESPREAD', onWidespread, explanation]
    : ['ISOLATED', 'ROLLBACK', explanation];
}

/** Decides a breach. A rollback needs evidence against this cohort in particular. */
export function decide(run: RunFacts, settings: Settings, circumstances: Circumstances): Ruling {
  const [rule, action, explanation] = firstMatch(run, settings, circumstances);
  return {
    finding: findingOf(run),
    rule,
    action: softerOf(action, settings.onBreach),
    explanation,
  };
}

const SHARED_TROUBLE: readonly (Rule | null)[] = ['CONTROL', 'UPSTREAM', 'OUTAGE', 'WIDESPREAD'];

/** Whether a decision's hold ends when its run, or a later one, is on time. */
export const clearsItself = (decision: { rule: Rule | null; action: Action }): boolean =>
  decision.action === 'FREEZE' && SHARED_TROUBLE.includes(decision.rule);
