import type { ReactNode } from 'react';
import { nodesOf } from '../../api/request.ts';
import { useQuery } from '../../api/use-query.ts';
import { GridCohortsDocument, GridTroubleDocument } from '../../generated/graphql.ts';
import { QueryView } from '../../ui/query-view.tsx';
import type { GridInterval } from './columns.ts';
import { PagedGrid } from './paged-grid.tsx';

/** Rows for the job's current cohorts, plus any that it had in the oldest window shown. */
export function AllRows({
  interval,
  version,
}: {
  interval: GridInterval;
  version: number;
}): ReactNode {
  const { job, columns, from } = interval;
  const earlier = columns[0]?.policyVersion !== version;
  const query = useQuery(
    GridCohortsDocument,
    { job, earlier, window: earlier ? from : null },
    'once',
  );
  return (
    <QueryView query={query}>
      {(data) => {
        const formerCohorts = data.runs?.edges[0]?.node.policy.cohorts ?? [];
        const names = new Set([...(data.job?.cohorts ?? []), ...formerCohorts]);
        return <PagedGrid interval={interval} cohorts={[...names]} empty="No cohort matches." />;
      }}
    </QueryView>
  );
}

/**
 * Rows for the cohorts with a breach, a failure or an uncertain run in these windows, newest first.
 * Those with a warning in the open incident, such as a failed fallback, follow.
 */
export function RowsInTrouble({ interval }: { interval: GridInterval }): ReactNode {
  const { job, from, to } = interval;
  const query = useQuery(GridTroubleDocument, { job, from, to });
  return (
    <QueryView query={query}>
      {({ breaches, failures, job: found }) => {
        const warned = (found?.incident ? nodesOf(found.incident.cohorts) : []).filter(
          ({ warnings }) =>
            warnings.some(({ window, ended }) => !ended && window >= from && window < to),
        );
        const names = new Set(
          [...nodesOf(failures), ...nodesOf(breaches), ...warned].map(({ cohort }) => cohort),
        );
        return (
          <>
            <PagedGrid
              interval={interval}
              cohorts={[...names]}
              empty="No matching cohort is in trouble in these windows."
            />
            {(breaches.pageInfo.hasNextPage || failures.pageInfo.hasNextPage) && (
              <p className="card-foot">
                These come from the newest 1,000 runs in trouble. The incident lists every cohort.
              </p>
            )}
          </>
        );
      }}
    </QueryView>
  );
}
