import type { ReactNode } from 'react';
import { useQuery } from '../../api/use-query.ts';
import { DurationsDocument, type RevisionDurationsFragment } from '../../generated/graphql.ts';
import { number, plural } from '../../text/numbers.ts';
import { span } from '../../text/time.ts';
import { Card } from '../../ui/card.tsx';
import { Facts } from '../../ui/facts.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Histogram } from './histogram.tsx';
import { useRangeStart } from './use-range.ts';

export function Durations({ job }: { job: string }): ReactNode {
  const query = useQuery(DurationsDocument, { job, from: useRangeStart() }, 'slow');
  return (
    <Card title="Durations by revision" note="From window to success">
      <Loaded query={query}>
        {({ durations }) =>
          durations.length === 0 ? (
            <p className="empty">No run in this range has reached its deadline yet.</p>
          ) : (
            durations.map((each) => <Revision key={each.revision} {...each} />)
          )
        }
      </Loaded>
    </Card>
  );
}

function Revision(distribution: RevisionDurationsFragment): ReactNode {
  const { revision, succeeded, unfinished, finishedAfter } = distribution;
  return (
    <div className="revision">
      <div>
        <h3>{revision ?? 'No revision'}</h3>
        <p className="detail">
          {plural(succeeded, 'success', 'successes')}
          {unfinished > 0 && ` · ${number(unfinished)} never finished`}
        </p>
        {finishedAfter && (
          <Facts
            facts={{
              Median: span(finishedAfter.medianMs),
              p95: span(finishedAfter.p95Ms),
              p99: span(finishedAfter.p99Ms),
              Longest: span(finishedAfter.maxMs),
            }}
          />
        )}
      </div>
      <Histogram {...distribution} />
    </div>
  );
}
