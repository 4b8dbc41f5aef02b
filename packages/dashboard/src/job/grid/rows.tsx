import type { ReactNode } from 'react';
import { nodesOf } from '../../api/request.ts';
import { useQuery } from '../../api/use-query.ts';
import { GridCohortsDocument, GridTroubleDocument } from '../../generated/graphql.ts';
import { Loaded } from '../../ui/loaded.tsx';
import type { Stretch } from './columns.ts';
import { RowPage } from './row-page.tsx';

/** The job's cohorts, and those that it still had in the oldest window shown. */
export function AllRows({ stretch, version }: { stretch: Stretch; version: number }): ReactNode {
  const { job, columns, from } = stretch;
  const earlier = columns[0]?.policyVersion !== version;
  const query = useQuery(
    GridCohortsDocument,
    { job, earlier, window: earlier ? from : null },
    'once',
  );
  return (
    <Loaded query={query}>
      {(data) => {
        const former = data.runs?.edges[0]?.node.policy.cohorts ?? [];
        const names = new Set([...(data.job?.cohorts ?? []), ...former]);
        return <RowPage stretch={stretch} cohorts={[...names]} empty="No cohort matches." />;
      }}
    </Loaded>
  );
}

/** The cohorts with a breach, a failure or an uncertain run in these windows, newest first. */
export function TroubledRows({ stretch }: { stretch: Stretch }): ReactNode {
  const { job, from, to } = stretch;
  const query = useQuery(GridTroubleDocument, { job, from, to });
  return (
    <Loaded query={query}>
      {({ breaches, failures }) => {
        const names = new Set(
          [...nodesOf(failures), ...nodesOf(breaches)].map(({ cohort }) => cohort),
        );
        return (
          <>
            <RowPage
              stretch={stretch}
              cohorts={[...names]}
              empty="No such cohort is in trouble in these windows."
            />
            {(breaches.pageInfo.hasNextPage || failures.pageInfo.hasNextPage) && (
              <p className="card-foot">
                These come from the newest 1,000 runs in trouble. The incident lists every cohort.
              </p>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
