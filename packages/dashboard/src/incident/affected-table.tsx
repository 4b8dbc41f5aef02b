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
import { UpstreamRun } from '../upstream/upstream-run.tsx';
import { describeWarning, describeWork } from './describe-observation.ts';

/** A warning can be about another run than the row's, so each has its own link. */
function Observed(row: AffectedRowFragment): ReactNode {
  return (
    <>
      {!row.onlyWarnings && describeWork(row)}
      {row.warnings.map((warning) => (
        <p key={warning.kind}>
          <Link href={runPath(warning.runId)}>{describeWarning(warning)}</Link>
          {warning.errorCode && (
            <>
              {' '}
              <code>{warning.errorCode}</code>
            </>
          )}
          {warning.ended && <span className="tag">ended</span>}
        </p>
      ))}
    </>
  );
}

function Grounds(row: AffectedRowFragment): ReactNode {
  return (
    <>
      <DecisionGrounds {...row} />
      {row.upstream.map((run) => (
        <p key={run.runId} className="detail">
          Upstream <UpstreamRun run={run} />
        </p>
      ))}
    </>
  );
}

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
  { title: 'Observed', cell: Observed },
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
  { title: 'Rule', kind: 'text', cell: Grounds },
];

export function AffectedTable({ rows }: { rows: readonly AffectedRowFragment[] }): ReactNode {
  return <Table columns={COLUMNS} rows={rows} keyOf={({ cohort }) => cohort} empty="No cohorts." />;
}
