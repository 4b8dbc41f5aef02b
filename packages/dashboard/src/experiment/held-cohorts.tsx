import type { ReactNode } from 'react';
import { useQuery } from '../api/use-query.ts';
import { HoldsDocument } from '../generated/graphql.ts';
import { useCursor } from '../state/use-param.ts';
import { search } from '../text/words.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Pager } from '../ui/pager.tsx';
import { CohortRow } from './cohort-row.tsx';

const ROWS = 25;

/** The API lists the holds of all experiments together, so a page is cut from a longer one. */
export function HeldCohorts({ experiment, text }: { experiment: string; text: string }): ReactNode {
  const query = useQuery(HoldsDocument, { after: useCursor('cohorts') });
  return (
    <Loaded query={query}>
      {({ holds }) => {
        const own = holds.edges.filter(
          ({ node }) => node.experiment === experiment && search([node.cohort], text).length > 0,
        );
        const shown = own.slice(0, ROWS);
        const cut = { hasNextPage: true, endCursor: shown.at(-1)?.cursor ?? null };
        return (
          <>
            {own.length === 0 && (
              <p className="empty">
                {holds.pageInfo.hasNextPage
                  ? 'None among these holds. The next page may have some.'
                  : 'No such cohort is rolled back or frozen.'}
              </p>
            )}
            <ul className="cohorts">
              {shown.map(({ cursor, node }) => (
                <CohortRow
                  key={cursor}
                  experiment={experiment}
                  name={node.cohort}
                  gate={node}
                  holds={[node]}
                />
              ))}
            </ul>
            <Pager param="cohorts" page={own.length > ROWS ? cut : holds.pageInfo} />
          </>
        );
      }}
    </Loaded>
  );
}
