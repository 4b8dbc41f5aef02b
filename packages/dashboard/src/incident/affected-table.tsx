import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ControlTag } from '../experiment/control-tag.tsx';
import type { AffectedRowFragment } from '../generated/graphql.ts';
import { AFFECTED, getDecisionAppearance } from '../status/appearance.ts';
import { Badge } from '../status/badge.tsx';
import { DecisionGrounds } from '../status/decision-grounds.tsx';
import { runPath } from '../text/paths.ts';
import { type Column, Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import { describeObservation } from './describe-observation.ts';

const COLUMNS: readonly Column<AffectedRowFragment>[] = [
  {
    title: 'Cohort',
    kind: 'name',
    cell: ({ cohort, runId }) => (
      <>
        <Link href={runPath(runId)}>{cohort}</Link>
        <ControlTag cohort={cohort} />
      </>
    ),
  },
  { title: 'Status', cell: ({ status }) => <Badge appearance={AFFECTED[status]} /> },
  { title: 'Window', cell: ({ window }) => <Time at={window} /> },
  { title: 'Observed', cell: describeObservation },
  { title: 'Error code', cell: ({ errorCode }) => errorCode && <code>{errorCode}</code> },
  {
    title: 'Revision',
    cell: ({ revision, state }) =>
      revision && (
        <span>
          <code>{revision}</code>
          {state === 'SCHEDULED' && <span className="tag">expected</span>}
        </span>
      ),
  },
  { title: 'Action', cell: (row) => <Badge appearance={getDecisionAppearance(row)} /> },
  { title: 'Rule', kind: 'text', cell: DecisionGrounds },
];

export function AffectedTable({ rows }: { rows: readonly AffectedRowFragment[] }): ReactNode {
  return <Table columns={COLUMNS} rows={rows} keyOf={({ cohort }) => cohort} empty="No cohorts." />;
}
