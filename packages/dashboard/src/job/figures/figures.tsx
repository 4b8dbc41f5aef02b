import type { ReactNode } from 'react';
import { useNow } from '../../state/clock.ts';
import { useParam } from '../../state/use-param.ts';
import { DAY, HOUR, iso } from '../../text/time.ts';
import { Choice } from '../../ui/choice.tsx';
import { Advice } from './advice.tsx';
import { Durations } from './durations.tsx';
import { Slo } from './slo.tsx';

const RANGES = [
  ['1d', '1 day'],
  ['7d', '7 days'],
  ['', '30 days'],
] as const;

/** What scans a job's history, all over one range. */
export function Figures({ job }: { job: string }): ReactNode {
  const days = { '1d': 1, '7d': 7 }[useParam('range')];
  const from = iso(useNow(HOUR) - (typeof days === 'number' ? days : 30) * DAY);
  return (
    <div className="stack">
      <Slo job={job} from={from} tools={<Choice label="Range" param="range" options={RANGES} />} />
      <Durations job={job} from={from} />
      <Advice job={job} from={from} />
    </div>
  );
}
