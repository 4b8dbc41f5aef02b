import type { ReactNode } from 'react';
import { useParam } from '../../state/use-param.ts';
import { Legend } from '../../status/legend.tsx';
import { OUTAGE, STATE } from '../../status/looks.ts';
import { WINDOW_LOOKS } from '../../status/tally.ts';
import { number, plural } from '../../text/numbers.ts';
import { search } from '../../text/words.ts';
import { Pager } from '../../ui/pager.tsx';
import type { Stretch } from './columns.ts';
import { Grid } from './grid.tsx';

/** Times the windows, this must fit in one page of runs. */
const ROWS = 20;

const LOOKS = [...WINDOW_LOOKS, STATE.RUNNING, STATE.FAILED, STATE.UNCERTAIN, OUTAGE];

interface Props {
  readonly stretch: Stretch;
  readonly cohorts: readonly string[];
  readonly empty: string;
}

export function RowPage({ stretch, cohorts, empty }: Props): ReactNode {
  const found = search(cohorts, useParam('cohort'));
  const asked = Number.parseInt(useParam('row'));
  if (found.length === 0) return <p className="empty">{empty}</p>;

  const start = asked > 0 && asked < found.length ? asked : 0;
  const end = Math.min(start + ROWS, found.length);
  return (
    <>
      <Grid stretch={stretch} cohorts={found.slice(start, end)} />
      <div className="card-foot">
        <Legend looks={LOOKS} />
        <div className="inline">
          {found.length > ROWS && `${number(start + 1)}–${number(end)} of `}
          {plural(found.length, 'cohort')}
          <Pager param="row" page={{ hasNextPage: end < found.length, endCursor: String(end) }} />
        </div>
      </div>
    </>
  );
}
