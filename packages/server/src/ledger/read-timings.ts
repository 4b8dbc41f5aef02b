import { adviseOnGrace, type GraceAdvice } from '../domain/grace-advice.ts';
import { periodOf } from '../domain/plan.ts';
import { type Bar, histogram, type Timing } from '../domain/timing.ts';
import { listTimings } from '../store/queries/list-timings.ts';
import { groupBy } from '../store/reader.ts';
import type { Call } from './ledger.ts';
import { parseRange, type RangeInput } from './read-slo.ts';

export const MAX_TIMINGS = 20_000;
export const MAX_REVISIONS = 10;

export interface Distribution {
  readonly revision: string | null;
  readonly timings: readonly Timing[];
  readonly grace: number;
  readonly bars: readonly Bar[];
}

export async function readGraceAdvice(call: Call, input: RangeInput): Promise<GraceAdvice> {
  const { db } = call.ledger;
  const now = call.ledger.now();
  const range = await parseRange(call, input);
  const policy = await db.policy(range.job, range.version);
  const { grace, sloTarget } = policy;
  return adviseOnGrace(await listTimings(db, range, now, MAX_TIMINGS), {
    grace,
    sloTarget,
    period: periodOf(policy, now),
  });
}

/** For each of the latest revisions, newest first, against the present grace. */
export async function readDistributions(call: Call, input: RangeInput): Promise<Distribution[]> {
  const { db } = call.ledger;
  const range = await parseRange(call, input);
  const { grace } = await db.policy(range.job, range.version);
  const all = await listTimings(db, range, call.ledger.now(), MAX_TIMINGS);
  return [...groupBy(all, ({ revision }) => revision ?? '').values()]
    .slice(0, MAX_REVISIONS)
    .map((timings) => ({
      revision: timings[0].revision,
      timings,
      grace,
      bars: histogram(timings, grace),
    }));
}
