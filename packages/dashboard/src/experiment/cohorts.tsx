import type { ReactNode } from 'react';
import { nodesOf } from '../api/request.ts';
import { useQuery } from '../api/use-query.ts';
import { ExperimentCohortsDocument } from '../generated/graphql.ts';
import { useCursor, useParam } from '../state/use-param.ts';
import { Card } from '../ui/card.tsx';
import { Choice } from '../ui/choice.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Pager } from '../ui/pager.tsx';
import { SearchBox } from '../ui/search-box.tsx';
import { CohortRow } from './cohort-row.tsx';
import { FoundCohorts } from './found-cohorts.tsx';
import { HeldCohorts } from './held-cohorts.tsx';

const SHOWN = [
  ['', 'All'],
  ['held', 'Rolled back or frozen'],
] as const;

export function Cohorts({ experiment }: { experiment: string }): ReactNode {
  const text = useParam('cohort').trim();
  const held = useParam('show') === 'held';
  return (
    <Card
      title="Cohorts"
      tools={
        <>
          <Choice label="Show" param="show" options={SHOWN} resets={['cohorts']} />
          <SearchBox label="Search cohorts" param="cohort" resets="cohorts" />
        </>
      }
    >
      {held && <HeldCohorts experiment={experiment} text={text} />}
      {!held && text && <FoundCohorts experiment={experiment} text={text} />}
      {!held && !text && <AllCohorts experiment={experiment} />}
    </Card>
  );
}

function AllCohorts({ experiment }: { experiment: string }): ReactNode {
  const query = useQuery(ExperimentCohortsDocument, {
    name: experiment,
    after: useCursor('cohorts'),
  });
  return (
    <Loaded query={query}>
      {(data) =>
        data.experiment && (
          <>
            <ul className="cohorts">
              {nodesOf(data.experiment.cohorts).map((cohort) => (
                <CohortRow key={cohort.name} experiment={experiment} {...cohort} />
              ))}
            </ul>
            <Pager param="cohorts" page={data.experiment.cohorts.pageInfo} />
          </>
        )
      }
    </Loaded>
  );
}
