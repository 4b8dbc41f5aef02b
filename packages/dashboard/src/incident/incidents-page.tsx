import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { nodesOf } from '../api/request.ts';
import { useQuery } from '../api/use-query.ts';
import { type IncidentRowFragment, IncidentsDocument } from '../generated/graphql.ts';
import { useCursor, useParam } from '../state/use-param.ts';
import { Badge } from '../status/badge.tsx';
import { ACTION, lookOfIncident } from '../status/looks.ts';
import { number } from '../text/numbers.ts';
import { incidentPath } from '../text/paths.ts';
import { span } from '../text/time.ts';
import { Card } from '../ui/card.tsx';
import { Choice } from '../ui/choice.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { Pager } from '../ui/pager.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';

const SHOWN = [
  ['', 'All'],
  ['open', 'Open'],
  ['resolved', 'Resolved'],
] as const;

const COLUMNS: readonly Column<IncidentRowFragment>[] = [
  {
    title: 'Incident',
    kind: 'name',
    cell: ({ id, job }) => (
      <Link href={incidentPath(id)}>
        {job.name} <span className="muted">#{id}</span>
      </Link>
    ),
  },
  { title: 'Status', cell: (incident) => <Badge look={lookOfIncident(incident)} /> },
  { title: 'Action', cell: ({ action }) => <Badge look={ACTION[action]} /> },
  { title: 'Opened', cell: ({ openedAt }) => <Time at={openedAt} /> },
  {
    title: 'Lasted',
    kind: 'numeric',
    cell: ({ openedAt, resolvedAt }) =>
      resolvedAt && span(Date.parse(resolvedAt) - Date.parse(openedAt)),
  },
  { title: 'Cohorts', kind: 'numeric', cell: ({ cohortCount }) => number(cohortCount) },
  { title: 'Breaches', kind: 'numeric', cell: ({ breachCount }) => number(breachCount) },
];

export function IncidentsPage(): ReactNode {
  const show = useParam('show');
  const job = useParam('job') || null;
  const open = show === 'open' || show === 'resolved' ? show === 'open' : null;
  const query = useQuery(IncidentsDocument, { filter: { open, job }, after: useCursor('after') });

  return (
    <Page title="Incidents">
      <Card
        title={job ? `Of ${job}` : 'Newest first'}
        tools={<Choice label="Show" param="show" options={SHOWN} resets={['after']} />}
      >
        <Loaded query={query}>
          {({ incidents }) => (
            <>
              <Table
                columns={COLUMNS}
                rows={nodesOf(incidents)}
                keyOf={({ id }) => id}
                empty="No incidents."
              />
              <Pager param="after" page={incidents.pageInfo} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
