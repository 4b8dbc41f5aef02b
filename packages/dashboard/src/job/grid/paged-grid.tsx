import type { ReactNode } from 'react';
import { useParam } from '../../state/use-param.ts';
import { FALLBACK, HALTED, OUTAGE, STATE } from '../../status/appearance.ts';
import { Legend } from '../../status/legend.tsx';
import { WINDOW_APPEARANCES } from '../../status/window-health.ts';
import { searchNames } from '../../text/labels.ts';
import { formatNumber, pluralise } from '../../text/numbers.ts';
import { Pager } from '../../ui/pager.tsx';
import type { GridInterval } from './columns.ts';
import { Grid } from './grid.tsx';

/**
 * Cohorts per page. Multiplied by the number of windows, this must fit in the single page of runs
 * that the `GridRuns` query fetches.
 */
const PAGE_SIZE = 20;

const LEGEND_ENTRIES = [
  ...WINDOW_APPEARANCES,
  STATE.RUNNING,
  STATE.FAILED,
  STATE.UNCERTAIN,
  OUTAGE,
];

/** Only a job in an experiment can be rolled back. */
const ROLLBACK_ENTRIES = [HALTED, FALLBACK.SUCCEEDED, FALLBACK.FAILED, FALLBACK.UNCERTAIN];

interface Props {
  readonly interval: GridInterval;
  readonly cohorts: readonly string[];
  readonly empty: string;
}

export function PagedGrid({ interval, cohorts, empty }: Props): ReactNode {
  const matches = searchNames(cohorts, useParam('cohort'));
  const requestedStart = Number.parseInt(useParam('row'));
  if (matches.length === 0) return <p className="empty">{empty}</p>;

  const start = requestedStart > 0 && requestedStart < matches.length ? requestedStart : 0;
  const end = Math.min(start + PAGE_SIZE, matches.length);
  return (
    <>
      <Grid interval={interval} cohorts={matches.slice(start, end)} />
      <div className="card-foot">
        <Legend
          appearances={[...LEGEND_ENTRIES, ...(interval.inExperiment ? ROLLBACK_ENTRIES : [])]}
        />
        <div className="inline">
          {matches.length > PAGE_SIZE && `${formatNumber(start + 1)}–${formatNumber(end)} of `}
          {pluralise(matches.length, 'cohort')}
          <Pager param="row" page={{ hasNextPage: end < matches.length, endCursor: String(end) }} />
        </div>
      </div>
    </>
  );
}
