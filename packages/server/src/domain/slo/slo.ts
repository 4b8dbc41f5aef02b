/** Counts of runs. Each run is in exactly one of the first six counts. */
export interface RunCounts {
  readonly onTime: number;
  readonly late: number;
  readonly overdue: number;
  /** Runs that were lost to a long outage, and never written. */
  readonly inGaps: number;
  readonly pending: number;
  readonly excused: number;
  /** The excused runs whose work a rollback stopped, or kept from starting. */
  readonly halted: number;
  /** The late and overdue runs that an outage may explain. */
  readonly inOutages: number;
  /** The runs that were excused after a decision had been recorded for them. */
  readonly excusedAfterDecision: number;
  readonly retried: number;
  readonly retries: number;
}

export const NO_RUNS: RunCounts = {
  ...{ onTime: 0, late: 0, overdue: 0, inGaps: 0, pending: 0, excused: 0 },
  ...{ halted: 0, inOutages: 0, excusedAfterDecision: 0, retried: 0, retries: 0 },
};

export function addRunCounts(a: RunCounts, b: Partial<RunCounts>): RunCounts {
  const sum = { ...a };
  for (const name of Object.keys(sum) as (keyof RunCounts)[]) sum[name] += b[name] ?? 0;
  return sum;
}

/** The number of runs that were written, which excludes those in gaps. */
export const runCount = ({ onTime, late, overdue, pending, excused }: RunCounts): number =>
  onTime + late + overdue + pending + excused;

/** A ratio is null if no runs were expected, because having no data is neither 0% nor 100%. */
export interface SloFigures extends RunCounts {
  readonly expected: number;
  readonly missed: number;
  readonly ratio: number | null;
  readonly ratioOutsideOutages: number | null;
  /** How many misses the target allows. */
  readonly budget: number;
  readonly budgetRemaining: number | null;
  readonly burnRate: number | null;
}

/**
 * Removes floating-point error. `1 - 0.99` is not exactly 0.01, and one miss in a hundred must not
 * overspend a 99% budget.
 */
const roundOff = (value: number): number => Number(value.toFixed(9));
const share = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

export function computeSloFigures(counts: RunCounts, target: number): SloFigures {
  const missed = counts.late + counts.overdue + counts.inGaps;
  const expected = counts.onTime + missed;
  const budget = roundOff(expected * (1 - target));
  const spent = share(missed, budget);
  return {
    ...{ ...counts, expected, missed, budget },
    ratio: share(counts.onTime, expected),
    ratioOutsideOutages: share(counts.onTime, expected - counts.inOutages - counts.inGaps),
    budgetRemaining: spent === null ? null : roundOff(1 - spent),
    burnRate: spent === null ? null : roundOff(spent),
  };
}
