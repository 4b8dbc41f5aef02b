import type { Correction } from '../../domain/clock/correction.ts';
import { lostWindowsThrough, rewindJob, rewindMember } from '../../domain/clock/rewind-plan.ts';
import type { Job, JobVersion } from '../../domain/jobs/job.ts';
import type { Backlog, Gap } from '../../domain/planning/backlog.ts';
import { isWithin } from '../../domain/planning/due-times.ts';
import { memberHistories } from '../../store/queries/clock/within-members.ts';
import { backlogs, gaps, jobs, jobVersions, members } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { updateFutureRuns } from '../jobs/update-future-runs.ts';

/** Cuts each backlog and gap off at the true time, or where its job version really ended. */
async function trimLostWindows(tx: Transaction, { since }: Correction): Promise<void> {
  const where = { lastWindow: { $gt: since } };
  const ranges = [...(await tx.find(backlogs, where)), ...(await tx.find(gaps, where))];
  const trimmed = await Promise.all(
    ranges.map(async (range) => {
      const { job, policyVersion: version } = range;
      const [jobVersion, next, { removedAt }] = await Promise.all([
        tx.jobVersion(job, version),
        tx.get(jobVersions, { job, version: version + 1 }),
        tx.require(jobs, { name: job }),
      ]);
      const through = Math.min(range.lastWindow, next?.createdAt ?? removedAt ?? tx.now);
      return lostWindowsThrough(range, jobVersion, through) ?? [];
    }),
  );
  await tx.remove<Backlog>(backlogs, where);
  await tx.remove<Gap>(gaps, where);
  for (const backlog of trimmed.flat()) tx.put(backlogs, backlog);
}

async function rewindMembers(
  tx: Transaction,
  current: JobVersion,
  { since }: Correction,
): Promise<void> {
  if (!isWithin(current)) return;
  const { job } = current;
  const histories = await memberHistories(tx, job, tx.now);
  await Promise.all(
    histories.map(async (history) => {
      const member = await tx.require(members, { job, cohort: history.cohort });
      tx.put(members, rewindMember(current, member, history, since));
    }),
  );
}

/** Makes every window after the true time owed again. */
export async function rewindPlanning(tx: Transaction, correction: Correction): Promise<void> {
  await trimLostWindows(tx, correction);
  const all = await Promise.all(
    (await tx.find(jobs, {})).map(async (job): Promise<[Job, JobVersion]> => [
      job,
      await tx.jobVersion(job.name, job.version),
    ]),
  );
  for (const [job, current] of all) tx.put(jobs, rewindJob(job, current, correction.since, tx.now));
  for (const [, current] of all) await rewindMembers(tx, current, correction);
}

/** Gives the remaining runs of future windows the versions that were created under the wrong clock. */
export async function updateKeptRuns(tx: Transaction, { since }: Correction): Promise<void> {
  const created = await tx.find(
    jobVersions,
    { createdAt: { $gte: since } },
    { orderBy: { version: 'asc' } },
  );
  await updateFutureRuns(tx, [...new Map(created.map((each) => [each.job, each])).values()]);
}
