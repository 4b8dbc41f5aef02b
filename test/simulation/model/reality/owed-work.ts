// Works out what each cohort owed, from its job's definitions, and whether it really did that work.
import type { JobVersion } from '../database-reader.ts';
import type { Execution } from '../events.ts';
import type { History } from '../history.ts';
import { didSettle, didSucceed, endOf } from './execution.ts';
import type { Reality } from './reality.ts';

/** Work that names a window further ahead than this has a broken clock, and counts as unnamed. */
const MAX_CLOCK_LEAD_MS = 5 * 60_000;

/** One window of one cohort. */
export interface OwedWork {
  readonly version: JobVersion;
  readonly cohort: string;
  /** The earliest time at which work for it can begin, if the work names no window. */
  readonly opensAt: number;
  readonly window: number;
  readonly deadline: number;
  /** The executions that may have been for this window. */
  readonly executions: readonly Execution[];
  /** Whether one of them succeeded by the deadline, or had nothing to do. */
  readonly isDone: boolean;
}

/**
 * The job's versions, with the cohorts that people want. An old replica's inline definition lacks
 * a new cohort only because it has not heard of it, so only the operator removes one.
 */
export function wantedVersions(history: History, job: string) {
  let cohorts: readonly string[] = [];
  return history.versionsOf(job).map((version) => {
    cohorts =
      version.actor === 'ADMIN' ? version.cohorts : [...new Set([...cohorts, ...version.cohorts])];
    return { ...version, cohorts };
  });
}

/** A worker may name a window of a schedule that has just been replaced, or that is far ahead. */
function namesRealWindow(history: History, { job, window, beganAt }: Execution) {
  if (window === undefined || window > beganAt + MAX_CLOCK_LEAD_MS) return false;
  const { period } = history.versionAt(job, window) ?? history.currentVersion(job);
  return period !== null && window % period === 0;
}

/** Work that names no real window is for the one in which it began. A ping may only say when it ended. */
export function mayBeFor(
  reality: Reality,
  execution: Execution,
  window: number,
  opensAt: number,
  nextWindow: number,
) {
  const { call, beganAt } = execution;
  if (execution.window === window) return true;
  if (namesRealWindow(reality.history, execution)) return false;
  const { early, late } = reality.errorOf(execution);
  const until = call.client === 'ping' ? endOf(execution) : beganAt;
  return call.calledAt + early < nextWindow && until + late >= opensAt;
}

function scheduledWork(reality: Reality, versions: readonly JobVersion[], cohort: string) {
  const { now } = reality.history;
  const windows = versions.flatMap((version, index) => {
    const period = version.period!;
    const until = versions[index + 1]?.createdAt ?? now + period;
    const first = version.createdAt - (version.createdAt % period) + period;
    const length = Math.floor((until - first) / period) + 1;
    return Array.from({ length }, (_, count) => ({ version, window: first + count * period }));
  });
  const all = reality.executionsOf(versions[0]!.job, cohort);

  return windows.flatMap(({ version, window }, index): OwedWork[] => {
    if (!version.cohorts.includes(cohort)) return [];
    const [opensAt, deadline] = [window - version.period! / 10, window + version.grace];
    const nextWindow = windows[index + 1]?.window ?? Infinity;
    const executions = all.filter((each) => mayBeFor(reality, each, window, opensAt, nextWindow));
    const isDone = executions.some((each) =>
      didSucceed(each) ? reality.endsOf(each).earliest <= deadline : didSettle(each),
    );
    return [{ version, cohort, opensAt, window, deadline, executions, isDone }];
  });
}

/**
 * A `within` cohort owes a success in each period. A new period begins with each success, and when
 * people edit the job, end a pause or a hold, or start a trial.
 */
function periodicWork(reality: Reality, versions: readonly JobVersion[], cohort: string) {
  const { history } = reality;
  const { job, experiment } = versions[0]!;
  const all = reality.executionsOf(job, cohort);
  const interventions = [
    ...versions.map(({ createdAt }) => createdAt),
    ...history.pauses.flatMap(({ jobs, endsAt }) => (jobs === job ? endsAt : [])),
    ...history.releasesOf(experiment, cohort),
  ];
  const restarts = [
    ...interventions.map((at) => ({ earliest: at, latest: at, isSkip: false })),
    ...all
      .filter(didSettle)
      .map((each) => ({ ...reality.endsOf(each), isSkip: !didSucceed(each) })),
  ].sort((a, b) => a.latest - b.latest);

  const owed: OwedWork[] = [];
  for (const [index, { latest: since }] of restarts.entries()) {
    const next = Math.min(...restarts.slice(index + 1).map(({ earliest }) => earliest));
    const version = versions.findLast(({ createdAt }) => createdAt <= since);
    if (!version?.cohorts.includes(cohort)) continue;
    // The window that an edit finds may keep its place, so the longest times so far apply.
    const within = Math.max(...versions.map((each) => each.within!));
    const grace = Math.max(...versions.map((each) => each.grace));
    for (let opensAt = since; opensAt <= history.now; opensAt += within) {
      const [window, deadline] = [opensAt + within, opensAt + within + grace];
      const isDone = next <= deadline || restarts[index + 1]?.isSkip === true;
      const until = isDone ? (restarts[index + 1]?.latest ?? Infinity) : window;
      const executions = all.filter(({ beganAt }) => beganAt >= opensAt && beganAt < until);
      owed.push({ version, cohort, opensAt, window, deadline, executions, isDone });
      if (isDone) break;
    }
  }
  return owed;
}

/** Returns the cohort's windows so far, oldest first. */
export function owedWork(reality: Reality, job: string, cohort: string) {
  const versions = wantedVersions(reality.history, job);
  return (versions[0]!.within === null ? scheduledWork : periodicWork)(reality, versions, cohort);
}

/** Whether people had told the cohort to stop: its job was paused, or it was rolled back or removed. */
export const wasCalledOff = (
  history: History,
  { version, cohort }: OwedWork,
  from: number,
  to: number,
) =>
  history.wasPaused(version.job, from, to) ||
  history.wasHalted(version, cohort, from, to) ||
  wantedVersions(history, version.job).some(
    ({ cohorts, createdAt }) => createdAt > version.createdAt && !cohorts.includes(cohort),
  );

export const isMissed = (history: History, owed: OwedWork) =>
  !owed.isDone &&
  owed.deadline < history.now &&
  !history.wasStartHalted(owed.version.job, owed.cohort, owed.window) &&
  !wasCalledOff(history, owed, owed.opensAt - 1, owed.deadline);
