import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ResolveButton } from '../actions/resolve-button.tsx';
import { nodesOf } from '../api/request.ts';
import { useQuery } from '../api/use-query.ts';
import { type DecisionRowFragment, DecisionsDocument } from '../generated/graphql.ts';
import { useCursor } from '../state/use-param.ts';
import { getDecisionAppearance } from '../status/appearance.ts';
import { Badge } from '../status/badge.tsx';
import { DecisionGrounds } from '../status/decision-grounds.tsx';
import { FINDING_LABELS } from '../text/labels.ts';
import { runPath } from '../text/paths.ts';
import { Card } from '../ui/card.tsx';
import { Pager } from '../ui/pager.tsx';
import { QueryView } from '../ui/query-view.tsx';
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
  { title: 'Observed', cell: ({ finding }) => FINDING_LABELS[finding] },
  {
    title: 'Action',
    cell: (decision) => (
      <>
        <Badge appearance={getDecisionAppearance(decision)} />
        {!decision.enforced && <span className="tag">not enforced</span>}
      </>
    ),
  },
  { title: 'Rule', kind: 'text', cell: DecisionGrounds },
  { title: 'Decided', cell: ({ observedAt }) => <Age at={observedAt} /> },
  { title: 'Actions', kind: 'actions', cell: ({ run }) => <ResolveButton run={run} /> },
];

export function Decisions({ experiment }: { experiment: string }): ReactNode {
  const query = useQuery(DecisionsDocument, { name: experiment, after: useCursor('decisions') });
  return (
    <Card title="Decisions" note="Newest first">
      <QueryView query={query}>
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
      </QueryView>
    </Card>
  );
}
