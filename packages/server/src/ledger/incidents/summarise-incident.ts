import type { AffectedCohort } from '../../domain/incidents/affected-cohort.ts';
import type { IncidentSummary } from '../../domain/incidents/incident-summary.ts';
import type { Incident } from '../../domain/incidents/incident.ts';
import { type SteadyOffset, steadyOffset } from '../../domain/incidents/steady-offset.ts';
import type { Job } from '../../domain/jobs/job.ts';
import { MAX_NAMES_IN_MESSAGE } from '../../domain/outbox/notification.ts';
import { newestWindows } from '../../domain/planning/window.ts';
import { runId } from '../../domain/runs/run.ts';
import { timetableOf } from '../../domain/schedule/index.ts';
import { affectedCohorts, jobs, runs } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';

const WINDOWS_TO_COMPARE = 4;

const newestFirst = (a: AffectedCohort, b: AffectedCohort): number =>
  b.notedAt - a.notedAt || (a.cohort < b.cohort ? -1 : 1);

export async function summariseIncident(db: Reader, incident: Incident): Promise<IncidentSummary> {
  const { id, openedAt, resolvedAt, action, cohortCount, failingCount, breachCount } = incident;
  const job = await db.require(jobs, { name: incident.job });
  const affected = await db.all(affectedCohorts, { incident: id });
  const cohorts = affected.toSorted(newestFirst).slice(0, MAX_NAMES_IN_MESSAGE);
  return {
    id,
    openedAt,
    resolvedAt,
    action,
    cohortCount,
    failingCount,
    breachCount,
    cohorts,
    jobsBehind: incident.jobsBehind,
    job: job.name,
    experiment: job.experiment,
    steadyOffset: cohorts[0] ? await steadyOffsetOf(db, job, cohorts[0]) : null,
  };
}

async function steadyOffsetOf(
  db: Reader,
  job: Job,
  { cohort, window }: AffectedCohort,
): Promise<SteadyOffset | null> {
  const { schedule } = await db.jobVersion(job.name, job.version);
  if (schedule?.kind !== 'cron' || job.scheduleError !== null) return null;

  const windows = newestWindows(
    timetableOf(schedule),
    { after: 0, through: window },
    WINDOWS_TO_COMPARE,
  );
  const latest = await Promise.all(
    windows.map((each) => db.get(runs, { id: runId({ job: job.name, cohort, window: each }) })),
  );
  return steadyOffset(
    schedule,
    latest.flatMap((run) => run?.startedAt ?? run?.finishedAt ?? []),
  );
}
