import type { Scope } from '../../domain/access/access.ts';
import type { Run } from '../../domain/runs/run.ts';
import { earliest, type Instant } from '../../domain/shared/instant.ts';
import { parsePageSize } from '../../domain/shared/limits.ts';
import { Refusal } from '../../domain/shared/refusal.ts';
import { describeStandstill } from '../../domain/status/standstill.ts';
import {
  dueRunIdsOf,
  firstUnwrittenDeadline,
  jobsAwaitingDecisions,
  nextDecisionTime,
  undecidedBreaches,
} from '../../store/queries/decisions/due-runs.ts';
import { runs as runsTable } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { CallerContext } from '../ledger.ts';
import { planWindows } from '../planning/plan-windows.ts';
import { writeBacklog } from '../planning/write-backlog.ts';

/** How soon to ask again for a breach that is waiting for another server's heartbeat. */
const RECHECK_MS = 200;

export interface DueRuns {
  readonly now: Instant;
  readonly nextDeadline: Instant | null;
  readonly runs: readonly Run[];
}

/**
 * Gives up to half of a full page to the jobs that are not on it, in equal shares, so that one job's
 * many misses cannot delay the decisions of the others.
 */
async function sharePage(db: Reader, scope: Scope, oldest: Run[], now: Instant): Promise<Run[]> {
  const room = Math.floor(oldest.length / 2);
  const except = [...new Set(oldest.map(({ job }) => job))];
  const waiting = await jobsAwaitingDecisions(db, scope, { now, except }, room);
  if (waiting.length === 0) return oldest;

  const ids = await dueRunIdsOf(db, waiting, now, Math.floor(room / waiting.length));
  const others = (await Promise.all(ids.map((id) => db.all(runsTable, { id })))).flat();
  const kept = oldest.slice(0, oldest.length - others.length);
  return [...kept, ...others].sort((a, b) => a.deadline - b.deadline || (a.id < b.id ? -1 : 1));
}

/**
 * Lists the breaches that need a decision. It never returns an empty list while a window that is
 * past its deadline is unwritten: it writes that window first.
 */
export async function dueRuns(
  { ledger, caller }: CallerContext,
  first?: number | null,
): Promise<DueRuns> {
  const { db } = ledger;
  const size = parsePageSize(first);
  // While the ledger's time has stopped, an empty list would hide misses. An error makes the
  // watchdog raise the alarm.
  const timeStoppedMessage = describeStandstill(ledger.clockBehindBy);
  if (timeStoppedMessage) throw new Refusal('UNAVAILABLE', timeStoppedMessage);

  for (let hasPlanned = false; ; hasPlanned = true) {
    const now = ledger.now();
    const unwrittenDeadline = await firstUnwrittenDeadline(db, caller.jobs);
    const dueBy = ledger.availability.knownUntil(now);
    const runs = await undecidedBreaches(db, caller.jobs, dueBy, size);

    const hasUnwrittenWindow = unwrittenDeadline !== null && unwrittenDeadline <= now;
    if (!hasUnwrittenWindow || runs.length >= (hasPlanned ? 1 : size)) {
      const next = await nextDecisionTime(db, caller.jobs, dueBy);
      const isWaiting = next !== null && next <= now;
      const nextDeadline = earliest(unwrittenDeadline, isWaiting ? now + RECHECK_MS : next);
      const isFull = runs.length === size;
      return {
        now,
        nextDeadline,
        runs: isFull ? await sharePage(db, caller.jobs, runs, dueBy) : runs,
      };
    }
    await planWindows(ledger);
    // The backlog is written only as a last resort. Its windows are older, so they would repeatedly
    // push a waiting breach off the page.
    if (hasPlanned) await writeBacklog(ledger);
  }
}
