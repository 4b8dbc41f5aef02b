import type { IncidentFragment } from '../generated/graphql.ts';
import { table } from './table.ts';
import { inUtc } from './time.ts';

export function stateOf({ resolvedAt, acknowledgement }: IncidentFragment): string {
  if (resolvedAt) return 'resolved';
  return acknowledgement ? 'acknowledged' : 'open';
}

export const incidentTable = (incidents: IncidentFragment[], none: string): string[] =>
  table(
    incidents,
    {
      ID: ({ id }) => id,
      JOB: ({ job }) => job.name,
      STATE: stateOf,
      ACTION: ({ action }) => action,
      'COHORTS FAILING': ({ failingCount, cohortCount }) => `${failingCount} of ${cohortCount}`,
      BREACHES: ({ breachCount }) => breachCount,
      OPENED: ({ openedAt }) => inUtc(openedAt),
    },
    none,
  );
