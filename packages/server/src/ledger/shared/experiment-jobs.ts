import { controlAmong } from '../../domain/jobs/control.ts';
import type { Job, JobVersion } from '../../domain/jobs/job.ts';
import { jobs } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';

export const activeJobsOf = async (db: Reader, experiment: string): Promise<Job[]> =>
  (await db.all(jobs, { experiment })).filter(({ removedAt }) => removedAt === null);

export const currentVersionsOf = async (db: Reader, experiment: string): Promise<JobVersion[]> =>
  Promise.all(
    (await activeJobsOf(db, experiment)).map(({ name, version }) => db.jobVersion(name, version)),
  );

export const controlOf = async (db: Reader, experiment: string): Promise<string> =>
  controlAmong(await currentVersionsOf(db, experiment));
