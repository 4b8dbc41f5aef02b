import type { ReactNode } from 'react';
import type { TargetStateFragment } from '../generated/graphql.ts';
import { TARGET } from '../status/appearance.ts';
import { Badge } from '../status/badge.tsx';
import { describeUnconfirmed } from '../text/labels.ts';
import { Reason } from '../ui/reason.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';

const COLUMNS: readonly Column<TargetStateFragment>[] = [
  { title: 'Target', kind: 'name', cell: ({ target }) => target },
  { title: 'State', cell: ({ state }) => <Badge appearance={TARGET[state]} /> },
  { title: 'Unconfirmed', cell: (row) => describeUnconfirmed(row) || null },
  { title: 'Since', cell: ({ since }) => <Time at={since} format="dateSeconds" /> },
  {
    title: 'Last error',
    kind: 'text',
    cell: ({ lastError }) => lastError && <Reason text={lastError} />,
  },
];

export function TargetTable({ rows }: { rows: readonly TargetStateFragment[] }): ReactNode {
  return <Table columns={COLUMNS} rows={rows} keyOf={({ target }) => target} empty="None." />;
}
