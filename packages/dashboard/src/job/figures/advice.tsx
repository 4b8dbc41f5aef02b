import type { ReactNode } from 'react';
import { useQuery } from '../../api/use-query.ts';
import { AdviceDocument, type AdviceQuery, type GraceVerdict } from '../../generated/graphql.ts';
import { Badge } from '../../status/badge.tsx';
import type { Look } from '../../status/looks.ts';
import { plural } from '../../text/numbers.ts';
import { span, spanOf } from '../../text/time.ts';
import { Card } from '../../ui/card.tsx';
import { Facts } from '../../ui/facts.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { useRangeStart } from './use-range.ts';

const VERDICT: Record<GraceVerdict, Look> = {
  TOO_FEW_RUNS: { label: 'Too few runs', shape: 'dash', tone: 'quiet' },
  FITS: { label: 'Fits', shape: 'check', tone: 'good' },
  TIGHT: { label: 'Tight', shape: 'bang', tone: 'warn' },
  DOES_NOT_FIT: { label: 'Does not fit', shape: 'cross', tone: 'bad' },
};

const signed = (length: number): string => `${length < 0 ? '−' : '+'}${span(length)}`;

export function Advice({ job }: { job: string }): ReactNode {
  const query = useQuery(AdviceDocument, { job, from: useRangeStart() }, 'slow');
  const verdict = query.data?.graceAdvice.verdict;
  return (
    <Card title="Grace advice" tools={verdict && <Badge look={VERDICT[verdict]} />}>
      <Loaded query={query}>{({ graceAdvice }) => <Findings {...graceAdvice} />}</Loaded>
    </Card>
  );
}

function Findings({
  summary,
  grace,
  need,
  whatIf,
  choices,
}: AdviceQuery['graceAdvice']): ReactNode {
  const { breachesAvoided, rollbackDelayMs } = whatIf;
  return (
    <>
      {need && (
        <Facts
          layout="figures"
          facts={{
            'It has': spanOf(grace),
            'It needs': spanOf(need.grace),
            Headroom: signed(need.headroomMs),
            'Its trend': need.trend && (
              <>
                {signed(need.trend.changeMs)}
                <small>newer runs against older</small>
              </>
            ),
          }}
        />
      )}
      <div className="padded prose">
        <p>{summary}</p>
        {need && (
          <p className="muted">
            A grace of {spanOf(whatIf.grace)} would have {breachesAvoided < 0 ? 'added' : 'avoided'}{' '}
            {plural(Math.abs(breachesAvoided), 'breach', 'breaches')}, and each decision would come{' '}
            {span(rollbackDelayMs)} {rollbackDelayMs < 0 ? 'sooner' : 'later'}.
          </p>
        )}
        {choices.length > 0 && (
          <ul>
            {choices.map((choice) => (
              <li key={choice}>{choice}</li>
            ))}
          </ul>
        )}
      </div>
    </>
  );
}
