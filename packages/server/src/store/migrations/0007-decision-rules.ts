import type { Ddl } from './ddl.ts';

/** The columns of a decision that never change. */
const DECIDED = [
  ...['run_id', 'seq', 'job', 'cohort', 'window_at', 'deadline', 'finding', 'action', 'enforced'],
  ...['during_outage', 'tolerated', 'observed_state', 'observed_at', 'policy_version'],
  ...['experiment', 'actor', 'rule', 'explanation', 'hold_id'],
];

const changed = (column: string): string => `new.${column} is distinct from old.${column}`;

export const decisionRules = ({ forbid, allow }: Ddl): string[] => [
  `alter table policies add column control text`,
  `alter table policies add column on_widespread text not null default 'FREEZE'
    check (on_widespread in ('ALERT', 'FREEZE', 'ROLLBACK'))`,

  `alter table runs add column report_wait integer not null default 0`,
  `alter table attempts add column has_times boolean not null default false`,
  `alter table attempts add column renewed_at bigint`,
  `alter table attempts add column halted boolean not null default false`,

  `alter table decisions add column rule text
    constraint a_control_is_never_rolled_back check (rule <> 'CONTROL' or action <> 'ROLLBACK')`,
  `alter table decisions add column explanation text`,
  `alter table decisions add column hold_id bigint`,
  `alter table decisions add column withdrawn_at bigint`,
  `alter table decisions add column withdrawal text`,
  allow('a_decision_is_never_rewritten'),
  ...forbid(
    'a_decision_is_never_rewritten',
    'decisions',
    ['old.withdrawn_at is not null', ...DECIDED.map(changed)].join(' or '),
  ),
  `create index standing_decisions on decisions (hold_id)
    where hold_id is not null and withdrawn_at is null`,
  `create index softenable_decisions on decisions (observed_at)
    where withdrawn_at is null and (action = 'ROLLBACK' or action = 'FREEZE' and rule = 'ISOLATED')`,

  `alter table holds add column rule text`,
  `alter table holds add column withdrawal text
    constraint an_operators_hold_is_never_withdrawn check (withdrawal is null or job is not null)`,
  // An operator's rollback is a hold of its own, beside any that decisions placed.
  `drop index one_standing_rollback`,
  `create unique index one_standing_rollback on holds (experiment, cohort, (job is null))
    where signal = 'ROLLBACK' and ended_at is null`,

  `alter table incidents add column has_withdrawal boolean not null default false`,
  `alter table affected_cohorts add column rule text`,
  `alter table affected_cohorts add column explanation text`,
  `alter table affected_cohorts add column withdrawal text`,
];
