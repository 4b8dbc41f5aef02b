import type { ReactNode } from 'react';
import { nodesOf } from '../../api/request.ts';
import { useQuery } from '../../api/use-query.ts';
import { GridWindowsDocument } from '../../generated/graphql.ts';
import { useCursor, useParam } from '../../state/use-param.ts';
import { Card } from '../../ui/card.tsx';
import { Choice } from '../../ui/choice.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Pager } from '../../ui/pager.tsx';
import { SearchBox } from '../../ui/search-box.tsx';
import { stretchOf } from './columns.ts';
import { AllRows, TroubledRows } from './rows.tsx';

const SHOWN = [
  ['', 'All'],
  ['trouble', 'In trouble'],
] as const;

export function Windows({ job, version }: { job: string; version: number }): ReactNode {
  const query = useQuery(GridWindowsDocument, { job, after: useCursor('before') });
  const troubled = useParam('show') === 'trouble';
  const page = query.data?.job?.windows.pageInfo;

  return (
    <Card
      title="Cohorts by window"
      tools={
        <>
          <Choice label="Show" param="show" options={SHOWN} resets={['row']} />
          <SearchBox label="Search cohorts" param="cohort" resets="row" />
          {page && <Pager param="before" page={page} labels={['Newest', 'Newer', 'Older']} />}
        </>
      }
    >
      <Loaded query={query}>
        {(data) => {
          const stretch =
            data.job && stretchOf(job, nodesOf(data.job.windows), nodesOf(data.outages));
          if (!stretch) return <p className="empty">No window has opened yet.</p>;
          if (troubled) return <TroubledRows stretch={stretch} />;
          return <AllRows key={version} stretch={stretch} version={version} />;
        }}
      </Loaded>
    </Card>
  );
}
