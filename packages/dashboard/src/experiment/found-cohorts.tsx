import type { ReactNode } from 'react';
import { nodesOf } from '../api/request.ts';
import { useQuery } from '../api/use-query.ts';
import { CohortGateDocument, CohortNamesDocument } from '../generated/graphql.ts';
import { number } from '../text/numbers.ts';
import { search } from '../text/words.ts';
import { Loaded } from '../ui/loaded.tsx';
import { CohortRow } from './cohort-row.tsx';

/** Each match asks for its own gate, so there are few. */
const MATCHES = 6;

export function FoundCohorts({
  experiment,
  text,
}: {
  experiment: string;
  text: string;
}): ReactNode {
  const query = useQuery(CohortNamesDocument, { name: experiment }, 'slow');
  return (
    <Loaded query={query}>
      {({ jobs }) => {
        const found = search([...new Set(nodesOf(jobs).flatMap(({ cohorts }) => cohorts))], text);
        return (
          <>
            {found.length === 0 && <p className="empty">No cohort matches.</p>}
            <ul className="cohorts">
              {found.slice(0, MATCHES).map((cohort) => (
                <FoundCohort key={cohort} experiment={experiment} cohort={cohort} />
              ))}
            </ul>
            {found.length > MATCHES && (
              <p className="card-foot">
                The first {MATCHES} of {number(found.length)} matches. Type more to narrow them.
              </p>
            )}
            {jobs.pageInfo.hasNextPage && (
              <p className="card-foot">Only the first {jobs.edges.length} jobs were searched.</p>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function FoundCohort({ experiment, cohort }: { experiment: string; cohort: string }): ReactNode {
  const { data, error } = useQuery(CohortGateDocument, { experiment, cohort });
  if (data && !error) return <CohortRow experiment={experiment} name={cohort} gate={data.gate} />;
  return (
    <li>
      <span className="name">{cohort}</span>
      <span className="muted">{error?.message ?? 'Loading…'}</span>
    </li>
  );
}
