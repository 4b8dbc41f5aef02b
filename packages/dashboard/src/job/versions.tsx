import type { ReactNode } from 'react';
import { useQuery } from '../api/use-query.ts';
import { JobVersionsDocument } from '../generated/graphql.ts';
import { useCursor } from '../state/use-param.ts';
import { Card } from '../ui/card.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Pager } from '../ui/pager.tsx';
import { Reason } from '../ui/reason.tsx';
import { Time } from '../ui/time.tsx';
import { changesOf } from './version-changes.ts';

/** The query asks for one more, to compare the last with. */
const SHOWN = 5;

export function Versions({ job }: { job: string }): ReactNode {
  const query = useQuery(JobVersionsDocument, { name: job, after: useCursor('versions') }, 'once');
  return (
    <Card title="Versions">
      <Loaded query={query}>
        {(data) => {
          const edges = data.job?.versions.edges ?? [];
          const page = {
            hasNextPage: edges.length > SHOWN,
            endCursor: edges[SHOWN - 1]?.cursor ?? null,
          };
          return (
            <>
              <ol className="items versions">
                {edges.slice(0, SHOWN).map(({ node }, index) => (
                  <li key={node.version}>
                    <span className="tag">v{node.version}</span>
                    <div>
                      {changesOf(node, edges[index + 1]?.node).map((change) => (
                        <p key={change} className="name">
                          {change}
                        </p>
                      ))}
                      {node.reason && <Reason text={node.reason} />}
                      <p className="detail">
                        {node.actor} · <Time at={node.createdAt} format="dateMinutes" />
                      </p>
                    </div>
                  </li>
                ))}
              </ol>
              <Pager param="versions" page={page} labels={['Newest', 'Newer', 'Older']} />
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
