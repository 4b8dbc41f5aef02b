import type { ReactNode } from 'react';
import { nodesOf } from '../../api/request.ts';
import { useQuery } from '../../api/use-query.ts';
import { SloDocument, type SloPartsFragment, type SloQuery } from '../../generated/graphql.ts';
import { number, percent, plural } from '../../text/numbers.ts';
import { Card } from '../../ui/card.tsx';
import { Choice } from '../../ui/choice.tsx';
import { Facts } from '../../ui/facts.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Table } from '../../ui/table.tsx';
import { RANGES, useRangeStart } from './use-range.ts';

const times = (rate: number | null): string =>
  rate === null ? '–' : `${number(Number(rate.toFixed(1)))}×`;

export function Slo({ job }: { job: string }): ReactNode {
  const query = useQuery(SloDocument, { job, from: useRangeStart() }, 'slow');
  return (
    <Card title="Service level" tools={<Choice label="Range" param="range" options={RANGES} />}>
      <Loaded query={query}>
        {({ slo }) => (
          <>
            <Totals {...slo} />
            {slo.total.expected > 0 && (
              <div className="halves">
                <Parts title="Cohort" parts={slo.byCohort} />
                <Parts title="Revision" parts={slo.byRevision} />
              </div>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Totals({ target, total, recent }: SloQuery['slo']): ReactNode {
  const left = total.budgetRemaining;
  const spent = left !== null && left < 0;
  return (
    <>
      <Facts
        layout="figures"
        facts={{
          'On time': (
            <>
              {percent(total.ratio)}
              <small>
                {number(total.onTime)} of {number(total.expected)} · target {percent(target, 4)}
              </small>
            </>
          ),
          'Error budget left': (
            <>
              <span className={spent ? 'toned bad' : undefined}>
                {spent ? 'Overspent' : percent(left, 0)}
              </span>
              <small>
                {number(total.missed)} missed of {number(Number(total.budget.toFixed(1)))} allowed
              </small>
              <span className={spent ? 'meter bad' : 'meter good'} aria-hidden>
                <span style={{ width: `${100 * Math.max(left ?? 0, 0)}%` }} />
              </span>
            </>
          ),
          'Burn rate': (
            <>
              {times(total.burnRate)}
              <small>{times(recent.burnRate)} in the last hour</small>
            </>
          ),
          Retries: (
            <>
              {number(total.retries)}
              <small>in {plural(total.retried, 'run')}</small>
            </>
          ),
        }}
      />
      <p className="aside">
        Missed: {number(total.late)} late, {number(total.overdue)} overdue
        {total.inGaps > 0 && `, ${number(total.inGaps)} lost in gaps`}.{' '}
        {total.inOutages + total.inGaps > 0 &&
          `Outages may account for ${number(total.inOutages + total.inGaps)}; without those, ${percent(total.ratioOutsideOutages)} were on time. `}
        Not counted: {number(total.excused)} excused, {number(total.pending)} pending.
      </p>
    </>
  );
}

function Parts({ title, parts }: { title: string; parts: SloPartsFragment }): ReactNode {
  return (
    <div>
      <Table
        columns={[
          { title, kind: 'name', cell: ({ name }) => name ?? 'None' },
          { title: 'On time', kind: 'numeric', cell: ({ ratio }) => percent(ratio) },
          { title: 'Missed', kind: 'numeric', cell: ({ missed }) => number(missed) },
          { title: 'Retries', kind: 'numeric', cell: ({ retries }) => number(retries) },
        ]}
        rows={nodesOf(parts)}
        keyOf={({ name }) => name ?? ''}
        empty="None."
      />
      {parts.pageInfo.hasNextPage && (
        <p className="aside">The {parts.edges.length} that missed most.</p>
      )}
    </div>
  );
}
