import type { ReactNode } from 'react';
import { useQuery } from '../api/use-query.ts';
import { OverviewDocument } from '../generated/graphql.ts';
import { JobList } from '../jobs/job-list.tsx';
import { useNow } from '../state/clock.ts';
import { useCursor, useParam } from '../state/use-param.ts';
import { DAY, HOUR, iso } from '../text/time.ts';
import { Choice } from '../ui/choice.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { Attention } from './attention.tsx';
import { Unsettled } from './unsettled.tsx';

const RANGES = [
  ['', 'Last day'],
  ['7d', 'Last week'],
  ['all', 'All time'],
] as const;

export function OverviewPage(): ReactNode {
  const range = useParam('range');
  const now = useNow(HOUR);
  const from = range === 'all' ? null : iso(now - (range === '7d' ? 7 : 1) * DAY);
  const query = useQuery(OverviewDocument, {
    from,
    incidents: useCursor('incidents'),
    holds: useCursor('holds'),
    overdue: useCursor('overdue'),
    failed: useCursor('failed'),
  });
  const empty = query.data?.anyJob.edges.length === 0;

  return (
    <Page
      title="Overview"
      summary={empty && 'This ledger has no jobs yet.'}
      actions={
        !empty && (
          <Choice label="Runs of" param="range" options={RANGES} resets={['overdue', 'failed']} />
        )
      }
    >
      {!empty && <Loaded query={query}>{(data) => <Attention {...data} />}</Loaded>}
      {query.data && !empty && <Unsettled from={from} />}
      <JobList title="All jobs" />
    </Page>
  );
}
