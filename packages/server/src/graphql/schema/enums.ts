import type { Action } from '@runledger/rules';
import type { Mode } from '../../domain/jobs/definition.ts';
import type { Health } from '../../domain/runs/health.ts';
import type { RunState } from '../../domain/runs/run.ts';
import { describedEnum } from './builder.ts';

export const ActionEnum = describedEnum<Action>(
  'Action',
  'What a breach leads to, from least to most severe.',
  {
    ALERT: 'Notifies people, without affecting any rollout.',
    FREEZE: 'The cohort keeps running, but may not advance.',
    ROLLBACK: 'The cohort is halted until an operator resumes it.',
  },
);

export const ModeEnum = describedEnum<Mode>('Mode', 'Whether decisions take effect.', {
  SHADOW: 'Decisions are recorded, and nothing is frozen or halted.',
  ENFORCE: 'Decisions freeze and roll back cohorts.',
});

export const RunStateEnum = describedEnum<RunState>('RunState', 'What workers have reported.', {
  SCHEDULED: 'Nothing has been reported.',
  RUNNING: 'An attempt has an unexpired lease, or a ping started an attempt.',
  SUCCEEDED: 'The work has committed. This is final.',
  FAILED: 'The work did not commit, and may be started again.',
  UNCERTAIN: 'The attempt timed out or its lease expired, so the work may have committed.',
  SKIPPED: 'There was nothing to do, or the run was excused and never started.',
});

export const HealthEnum = describedEnum<Health>('Health', 'Whether a run met its deadline.', {
  PENDING: 'The run has not succeeded yet, and its deadline has not passed.',
  ON_TIME: 'The run succeeded by its deadline.',
  LATE: 'The run succeeded after its deadline. This is a breach.',
  OVERDUE: 'The deadline has passed without a success. This is a breach.',
  EXCUSED: 'The run was not required. `Run.excuse` says why.',
});
