import { type Caller, requireWholeExperiment } from '../../domain/access/access.ts';
import { controlAmong, requireSameControl } from '../../domain/jobs/control.ts';
import type { PendingDefinition } from '../../domain/jobs/job-change.ts';
import type { JobVersion } from '../../domain/jobs/job.ts';
import { withChange } from '../../domain/jobs/membership.ts';
import { didYouMean } from '../../domain/shared/did-you-mean.ts';
import { badInput } from '../../domain/shared/refusal.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import { activeJobsOf, currentVersionsOf } from '../shared/experiment-jobs.ts';
import { cohortsOf, hasCohort } from '../shared/job-cohorts.ts';
import { authorizeLoosening } from './authorize-loosening.ts';

/** The new version of each job that one request changes. Null for a job that it removes. */
export type NewVersions = ReadonlyMap<string, JobVersion | null>;

/** A misspelt name would leave the real control open to a rollback, so the job must have it. */
async function requireOwnCohort(
  db: Reader,
  { before, jobVersion: { control }, membershipChange }: PendingDefinition,
): Promise<void> {
  if (control === null || membershipChange.added.includes(control)) return;
  if (membershipChange.removed.includes(control)) {
    throw badInput(
      `The cohort "${control}" is the job's control. To remove it, change control first.`,
    );
  }
  if (before && (await hasCohort(db, before, control))) return;
  const cohorts = withChange(before ? await cohortsOf(db, before) : [], membershipChange);
  throw badInput(
    `control must be one of the job's cohorts, and "${control}" is not.${didYouMean(control, cohorts)}`,
  );
}

/**
 * Checks a job's new version against the other jobs of its experiment, as the whole request leaves
 * them. A new control loosens all of those jobs, because it cannot be rolled back automatically.
 */
export async function checkControl(
  db: Reader,
  caller: Caller,
  pending: PendingDefinition,
  newVersions: NewVersions,
): Promise<void> {
  await requireOwnCohort(db, pending);
  const { active, jobVersion } = pending;
  const isSame =
    active?.control === jobVersion.control && active.experiment === jobVersion.experiment;
  const naming = [active, jobVersion].filter((version) => version?.control);
  const experiments = isSame ? [] : naming.flatMap((version) => version?.experiment ?? []);

  for (const experiment of new Set(experiments)) {
    const before = await currentVersionsOf(db, experiment);
    const after = [...before.filter(({ job }) => !newVersions.has(job)), ...newVersions.values()]
      .filter((version) => version !== null)
      .filter((version) => version.experiment === experiment);
    if (experiment === jobVersion.experiment) requireSameControl(jobVersion, after);
    if (before.length === 0 || controlAmong(before) === controlAmong(after)) continue;

    requireWholeExperiment(caller, experiment, await activeJobsOf(db, experiment));
    for (const version of before) {
      await authorizeLoosening(db, caller, version, ['a different control'], jobVersion.reason);
    }
  }
}
