import { isWatchdogAlive } from '../../domain/outages/outage.ts';
import type { Backlog } from '../../domain/planning/backlog.ts';
import { MAX_RUNS_PER_BACKLOG, splitBacklog } from '../../domain/planning/plan.ts';
import { undecidedBreaches } from '../../store/queries/decisions/due-runs.ts';
import { backlogs, gaps } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Ledger } from '../ledger.ts';
import { writeWindows } from './write-windows.ts';

const BACKLOGS_PER_TRANSACTION = 250;

const newestBacklogs = (db: Reader, limit: number): Promise<Backlog[]> =>
  db.find(backlogs, {}, { orderBy: { lastWindow: 'desc' }, limit });

/**
 * Writes about one page of the runs that an outage left unwritten. Breaches are decided oldest
 * first, so writing more at once would delay the decisions on recent breaches.
 */
export async function writeBacklog(ledger: Ledger): Promise<void> {
  if ((await newestBacklogs(ledger.db, 1)).length === 0) return;

  await ledger.write(async (tx) => {
    const candidates = await Promise.all(
      (await newestBacklogs(tx, BACKLOGS_PER_TRANSACTION)).map(async (backlog) => ({
        backlog,
        jobVersion: await tx.jobVersion(backlog.job, backlog.policyVersion),
      })),
    );
    const processed: Pick<Backlog, 'job' | 'firstWindow'>[] = [];
    const writes: Promise<void>[] = [];
    let runCount = 0;
    for (const { backlog, jobVersion } of candidates) {
      const { windows, gap } = splitBacklog(backlog, jobVersion);
      if (gap) tx.put(gaps, gap);
      writes.push(writeWindows(tx, jobVersion, windows));
      processed.push({ job: backlog.job, firstWindow: backlog.firstWindow });
      runCount += windows.length * jobVersion.cohortCount;
      if (runCount >= MAX_RUNS_PER_BACKLOG) break;
    }
    await Promise.all(writes);
    if (processed.length > 0) await tx.remove<Backlog>(backlogs, { $or: processed });
  });
}

/**
 * Skips the backlog while a live watchdog has breaches to decide. More would only queue, and the
 * watchdog asks for them when it is done.
 */
export async function writeBacklogUnlessBusy(ledger: Ledger): Promise<void> {
  if ((await newestBacklogs(ledger.db, 1)).length === 0) return;
  const now = ledger.now();
  const watchdogAlive = isWatchdogAlive(await ledger.watchdogSeenAt(), now);
  if (!watchdogAlive || (await undecidedBreaches(ledger.db, null, now, 1)).length === 0)
    await writeBacklog(ledger);
}
