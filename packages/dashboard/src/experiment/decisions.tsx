import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Resolve } from '../actions/resolve.tsx';
import { nodesOf } from '../api/request.ts';
import { useQuery } from '../api/use-query.ts';
import { type DecisionRowFragment, DecisionsDocument } from '../generated/graphql.ts';
import { useCursor } from '../state/use-param.ts';
import { Badge } from '../status/badge.tsx';
import { ACTION } from '../status/looks.ts';
import { runPath } from '../text/paths.ts';
import { FINDINGS } from '../text/words.ts';
import { Card } from '../ui/card.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Pager } from '../ui/pager.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Age, Time } from '../ui/time.tsx';

const COLUMNS: readonly Column<DecisionRowFragment>[] = [
  {
    title: 'Run',
    kind: 'name',
    cell: ({ run }) => (
      <Link href={runPath(run.id)}>
        {run.job.name} <span className="muted">/</span> {run.cohort}
      </Link>
    ),
  },
  { title: 'Window', cell: ({ run }) => <Time at={run.window} /> },
  { title: 'Observed', cell: ({ finding }) => FINDINGS[finding] },
  {
    title: 'Action',
    cell: ({ action, enforced }) => (
      <>
        <Badge look={ACTION[action]} />
        {!enforced && <span className="tag">not enforced</span>}
      </>
    ),
  },
  { title: 'Decided', cell: ({ observedAt }) => <Age at={observedAt} /> },
  { title: 'Actions', kind: 'actions', cell: ({ run }) => <Resolve run={run} /> },
];

export function Decisions({ experiment }: { experiment: string }): ReactNode {
  const query = useQuery(DecisionsDocument, { name: experiment, after: useCursor('decisions') });
  return (
    <Card title="Decisions" note="Newest first">
      <Loaded query={query}>
        {({ decisions }) => (
          <>
            <Table
              columns={COLUMNS}
              rows={nodesOf(decisions)}
              keyOf={({ run }) => run.id}
              empty="No breach has been decided."
            />
            <Pager param="decisions" page={decisions.pageInfo} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
