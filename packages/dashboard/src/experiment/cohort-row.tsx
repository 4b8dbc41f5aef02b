import type { ReactNode } from 'react';
import { Resolve } from '../actions/resolve.tsx';
import { Steer } from '../actions/steer.tsx';
import type { Signal, StandingHoldFragment } from '../generated/graphql.ts';
import { Badge } from '../status/badge.tsx';
import { SIGNAL } from '../status/looks.ts';
import { Age } from '../ui/time.tsx';
import { GateReason } from './gate-reason.tsx';

type Hold = Omit<StandingHoldFragment, 'run'> & Partial<Pick<StandingHoldFragment, 'run'>>;

interface Props {
  readonly experiment: string;
  readonly name: string;
  readonly gate: { signal: Signal; reason: string };
  readonly holds?: readonly Hold[];
  readonly resumedAt?: string | null;
}

export function CohortRow({ experiment, name, gate, holds = [], resumedAt }: Props): ReactNode {
  const uncertain = holds.find(({ run }) => run?.state === 'UNCERTAIN')?.run;
  return (
    <li>
      <span className="name">{name}</span>
      <span>
        <Badge look={SIGNAL[gate.signal]} />
      </span>
      <div className="why">
        {holds.length === 0 && <GateReason text={gate.reason} />}
        {holds.map((hold, index) => (
          <div key={index}>
            <GateReason text={hold.reason} />
            <p className="detail">
              {SIGNAL[hold.signal].label} <Age at={hold.since} /> by {hold.actor} ·{' '}
              {hold.clearsItself ? 'ends with the next run on time' : 'stands until it is resumed'}
            </p>
          </div>
        ))}
        {resumedAt && (
          <p className="detail">
            Last resumed <Age at={resumedAt} />
          </p>
        )}
      </div>
      <div className="inline end">
        {uncertain && <Resolve run={uncertain} />}
        <Steer experiment={experiment} cohort={name} signal={gate.signal} />
      </div>
    </li>
  );
}
