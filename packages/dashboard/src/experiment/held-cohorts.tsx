import type { ReactNode } from 'react';
import { nodesOf } from '../api/request.ts';
import { useQuery } from '../api/use-query.ts';
import { HeldCohortsDocument } from '../generated/graphql.ts';
import { worstSignalOf } from '../hold/hold-appearance.ts';
import { useCursor } from '../state/use-param.ts';
import { Pager } from '../ui/pager.tsx';
import { QueryView } from '../ui/query-view.tsx';
import { CohortRow } from './cohort-row.tsx';

export function HeldCohorts({
  experiment,
  searchText,
}: {
  experiment: string;
  searchText: string;
}): ReactNode {
  const query = useQuery(HeldCohortsDocument, {
    name: experiment,
    search: searchText,
    after: useCursor('cohorts'),
  });
  return (
    <QueryView query={query}>
      {(data) => {
        const cohorts = data.experiment?.held.cohorts;
        return (
          cohorts && (
            <>
              {cohorts.edges.length === 0 && (
                <p className="empty">No matching cohort is rolled back or frozen.</p>
              )}
              <ul className="cohorts">
                {nodesOf(cohorts).map(({ name, holds }) => (
                  <CohortRow
                    key={name}
                    experiment={experiment}
                    name={name}
                    gate={{ signal: worstSignalOf(holds), reason: '' }}
                    holds={holds}
                  />
                ))}
              </ul>
              <Pager param="cohorts" page={cohorts.pageInfo} />
            </>
          )
        );
      }}
    </QueryView>
  );
}
