import type { ReactNode } from 'react';
import { nodesOf } from '../api/request.ts';
import { useQuery } from '../api/use-query.ts';
import { IncidentRunsDocument, UncertainRunsDocument } from '../generated/graphql.ts';
import { Card } from '../ui/card.tsx';
import { RunItem } from './run-item.tsx';

const SHOWN = 10;

/**
 * What still needs a person, though the lists above leave it out: uncertain runs that are excused or
 * older than `from`, and older runs that keep an incident open.
 */
export function Unsettled({ from }: { from: string | null }): ReactNode {
  const incidents = useQuery(IncidentRunsDocument, {});
  const uncertain = useQuery(UncertainRunsDocument, { from, allTime: from === null }, 'slow');

  const failing = (incidents.data ? nodesOf(incidents.data.incidents) : [])
    .flatMap(({ cohorts }) => nodesOf(cohorts))
    .filter(({ status, run }) => status === 'FAILING' && from !== null && run.window < from)
    .map(({ run }) => run);
  const doubtful = [uncertain.data?.excused, uncertain.data?.older].flatMap((list) =>
    list ? nodesOf(list) : [],
  );
  const runs = [...new Map([...doubtful, ...failing].map((run) => [run.id, run])).values()].sort(
    (a, b) => Date.parse(b.window) - Date.parse(a.window),
  );
  const error = incidents.error ?? uncertain.error;
  if (runs.length === 0 && !error) return null;

  return (
    <Card
      title="Older or excused, and unsettled"
      note={runs.length > SHOWN ? `${SHOWN}+` : runs.length > 0 && runs.length}
    >
      <ul className="items">
        {runs.slice(0, SHOWN).map((run) => (
          <RunItem key={run.id} run={run} />
        ))}
      </ul>
      {error && <p className="card-foot">Not up to date. {error.message}</p>}
    </Card>
  );
}
