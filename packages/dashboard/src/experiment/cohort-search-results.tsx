import type { ReactNode } from 'react';
import { nodesOf } from '../api/request.ts';
import { useQuery } from '../api/use-query.ts';
import { CohortGateDocument, CohortNamesDocument } from '../generated/graphql.ts';
import { searchNames } from '../text/labels.ts';
import { formatNumber } from '../text/numbers.ts';
import { QueryView } from '../ui/query-view.tsx';
import { CohortRow } from './cohort-row.tsx';

/** The limit is low because each match sends its own gate query. */
const MAX_MATCHES = 6;

export function CohortSearchResults({
  experiment,
  searchText,
}: {
  experiment: string;
  searchText: string;
}): ReactNode {
  const query = useQuery(CohortNamesDocument, { name: experiment }, 'slow');
  return (
    <QueryView query={query}>
      {({ jobs }) => {
        const matches = searchNames(
          [...new Set(nodesOf(jobs).flatMap(({ cohorts }) => cohorts))],
          searchText,
        );
        return (
          <>
            {matches.length === 0 && <p className="empty">No cohort matches.</p>}
            <ul className="cohorts">
              {matches.slice(0, MAX_MATCHES).map((cohort) => (
                <MatchingCohortRow key={cohort} experiment={experiment} cohort={cohort} />
              ))}
            </ul>
            {matches.length > MAX_MATCHES && (
              <p className="card-foot">
                The first {MAX_MATCHES} of {formatNumber(matches.length)} matches. Type more to
                narrow them.
              </p>
            )}
            {jobs.pageInfo.hasNextPage && (
              <p className="card-foot">Only the first {jobs.edges.length} jobs were searched.</p>
            )}
          </>
        );
      }}
    </QueryView>
  );
}

function MatchingCohortRow({
  experiment,
  cohort,
}: {
  experiment: string;
  cohort: string;
}): ReactNode {
  const { data, error } = useQuery(CohortGateDocument, { experiment, cohort });
  if (data && !error) {
    const holds = data.experiment?.held.cohorts.edges[0]?.node.holds;
    return <CohortRow experiment={experiment} name={cohort} gate={data.gate} holds={holds} />;
  }
  return (
    <li>
      <span className="name">{cohort}</span>
      <span className="muted">{error?.message ?? 'Loading…'}</span>
    </li>
  );
}
