// These texts name the upstream run of a cohort in trouble, and the jobs behind an incident.
import type { IncidentFragment, UpstreamStanding } from '../generated/graphql.ts';
import type { AffectedCohort } from './describe-observation.ts';
import { formatCount } from './format.ts';

const MAX_UPSTREAM_RUNS = 3;
const MAX_JOBS_BEHIND = 10;

const STANDING_TEXT: Partial<Record<UpstreamStanding, string>> = {
  FAILED: 'had failed',
  HALTED: 'was halted by a rollback, and no fallback had committed',
  NOT_STARTED: 'had not started',
  UNFINISHED: 'had not finished',
  LATE: 'finished after its own deadline',
  NOT_READY: 'finished only after it was needed',
};

/** A sentence for each upstream run that blocked the cohort. */
export const describeUpstreamRuns = ({ upstream }: AffectedCohort): string[] =>
  upstream.slice(0, MAX_UPSTREAM_RUNS).map(({ runId, standing, runCount }) => {
    const among = runCount > 1 ? `, one of ${formatCount(runCount)} that it needs,` : '';
    return `Upstream run ${runId}${among} ${STANDING_TEXT[standing] ?? 'was in trouble'}.`;
  });

export const listedJobsBehind = ({
  jobsBehind,
}: IncidentFragment): IncidentFragment['jobsBehind'] => jobsBehind.slice(-MAX_JOBS_BEHIND);

export const formatBehindSuffix = ({ jobsBehind: { length } }: IncidentFragment): string =>
  length > 0 ? `, with ${formatCount(length, 'job')} behind it` : '';

export function formatBehindLines(incident: IncidentFragment): string[] {
  const listed = listedJobsBehind(incident);
  if (listed.length === 0) return [];
  const names = listed.map(({ job, incidentId }) => `${job} (incident ${incidentId})`).join(', ');
  const unlisted = incident.jobsBehind.length - listed.length;
  return [
    `Jobs behind it: ${names}${unlisted > 0 ? `, and ${formatCount(unlisted)} more` : ''}. ` +
      'One that stays in trouble after this job has recovered gets its own message.',
  ];
}
