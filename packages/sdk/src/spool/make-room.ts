import type { Disk } from './disk.ts';
import { labelsOf, type Label } from './kept-report.ts';

const MOST = { reports: 20_000, bytes: 64 * 2 ** 20 };

/** A file takes a block of the disk, however little is in it. */
const sizeOf = ({ bytes }: Label): number => Math.max(bytes, MOST.bytes / MOST.reports);

/**
 * Brings the folder back within its bounds, and answers how many reports that cost. The oldest of
 * the job that takes most room go first, so that one which runs every second spares a nightly one.
 */
export async function makeRoom(disk: Disk): Promise<number> {
  const jobs = new Map<string, { labels: Label[]; size: number }>();
  let excess = -MOST.bytes;
  for (const label of labelsOf(await disk.list())) {
    const job = jobs.get(label.ledger + label.job) ?? { labels: [], size: 0 };
    jobs.set(label.ledger + label.job, job);
    job.labels.push(label);
    job.size += sizeOf(label);
    excess += sizeOf(label);
  }

  let dropped = 0;
  for (; excess >= 1; dropped++) {
    const largest = [...jobs.values()].reduce((a, b) => (b.size > a.size ? b : a));
    const oldest = largest.labels.shift() as Label;
    await disk.remove(oldest.name);
    largest.size -= sizeOf(oldest);
    excess -= sizeOf(oldest);
  }
  return dropped;
}
