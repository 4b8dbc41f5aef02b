import { STATE } from '../../tables/codes.ts';
import { NOT_CORRECTING } from '../0009-clock-corrections.ts';
import type { Ddl } from '../ddl.ts';

/** The columns of a decision that never change. */
const DECIDED = [
  ...['window_at', 'job_id', 'cohort_id', 'seq', 'job', 'cohort', 'deadline', 'finding', 'action'],
  ...['enforced', 'during_outage', 'tolerated', 'observed_state', 'observed_at', 'policy_version'],
  ...['experiment', 'actor', 'rule', 'explanation', 'hold_id'],
];

const changed = (column: string): string => `new.${column} is distinct from old.${column}`;

export const RULES = [
  'a_success_is_final',
  'an_open_window_keeps_its_deadline',
  'a_decision_is_never_rewritten',
] as const;

export const createRules = ({ forbidWhen }: Ddl): string[] => [
  ...forbidWhen(
    'a_success_is_final',
    'runs',
    `old.state = ${STATE.SUCCEEDED} and (new.state <> old.state or new.finished_at > old.finished_at)`,
    NOT_CORRECTING,
  ),
  ...forbidWhen(
    'an_open_window_keeps_its_deadline',
    'runs',
    'new.deadline <> old.deadline',
    'old.window_at <= (select heartbeat_at from head)',
  ),
  ...forbidWhen(
    'a_decision_is_never_rewritten',
    'decisions',
    ['old.withdrawn_at is not null', ...DECIDED.map(changed)].join(' or '),
    'true',
  ),
];
