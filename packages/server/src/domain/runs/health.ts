import { isBreach, isOnTime } from '@runledger/rules';
import type { Instant } from '../shared/instant.ts';
import type { Run } from './run.ts';

export const HEALTHS = ['PENDING', 'ON_TIME', 'LATE', 'OVERDUE', 'EXCUSED'] as const;
export type Health = (typeof HEALTHS)[number];

export { isBreach, isOnTime };

/**
 * Health depends only on the reports and the time, never on a decision. The store implements the
 * same rules in SQL.
 */
export function healthOf(run: Run, now: Instant): Health {
  if (isOnTime(run)) return 'ON_TIME';
  if (run.excuse !== null) return 'EXCUSED';
  if (run.state === 'SUCCEEDED') return 'LATE';
  return now < run.deadline ? 'PENDING' : 'OVERDUE';
}

/** Whether its worker reported by the deadline that there was nothing to do. */
export const isSkippedInTime = ({ state, skipCode, finishedAt, deadline }: Run): boolean =>
  state === 'SKIPPED' && skipCode !== null && (finishedAt ?? 0) <= deadline;
