// Finds the real misses and failures that people must be told about.
import type { Execution } from '../events.ts';
import type { History } from '../history.ts';
import { describe, didFail, didSettle, didSucceed, endOf, timeOf } from './execution.ts';
import { isMissed, type OwedWork, owedWork, wasCalledOff } from './owed-work.ts';
import type { Reality } from './reality.ts';

export interface Trouble {
  readonly job: string;
  readonly cohort: string;
  /** When the work was due to begin, or began. */
  readonly since: number;
  /** When it became a fact: the deadline of a miss, or the end of work that failed. */
  readonly at: number;
  /** By this time the ledger has had everything that it needs in order to know. */
  readonly knowableAt: number;
  /** Set for a miss. */
  readonly window?: number;
  readonly description: string;
}

/**
 * Whether the job's tolerance allows for trouble in this window. Only misses in a row since the
 * last resume count against it, and a miss during an outage of the ledger proves nothing.
 */
function isTolerated(history: History, all: readonly OwedWork[], owed: OwedWork, at: number) {
  const { version, cohort } = owed;
  const resumes = history.releasesOf(version.experiment, cohort);
  const earlier = all.slice(0, all.indexOf(owed));
  const misses = earlier
    .slice(earlier.findLastIndex(({ isDone }) => isDone) + 1)
    .filter(
      (each) =>
        isMissed(history, each) &&
        each.deadline <= at &&
        resumes.every((resumedAt) => resumedAt <= each.window) &&
        !history.outages.some(
          ({ startedAt, endedAt }) => startedAt < each.deadline && endedAt > each.opensAt,
        ),
    );
  return misses.length < version.tolerance;
}

/** Whether other work made up for the failure before anyone needed to know of it. */
function wasMadeUpFor(reality: Reality, failure: Execution, others: readonly Execution[]) {
  const { call, job, cohort } = failure;
  const tries = reality.executionsOf(job, cohort).filter((each) => each.call === call);
  const wasToBeRetried = tries.indexOf(failure) < call.retries;
  const outcome = reality.heardOf(failure).findLast(({ kind }) => kind !== 'start');
  const knownAt = wasToBeRetried ? Infinity : (outcome?.arrivedAt ?? Infinity);

  return others.some((other) => {
    if (!didSettle(other) || (!didSucceed(other) && !wasToBeRetried)) return false;
    const { early, late } = reality.errorOf(other);
    return (
      endOf(other) + late >= call.calledAt + reality.errorOf(failure).early &&
      other.call.calledAt + early <= knownAt
    );
  });
}

export function troublesOf(reality: Reality, job: string, cohort: string): Trouble[] {
  const { history } = reality;
  const all = owedWork(reality, job, cohort);
  const isWanted = (owed: OwedWork, at: number) =>
    owed.version.mode === 'ENFORCE' && !isTolerated(history, all, owed, at);

  const misses = all
    .filter((owed) => isMissed(history, owed) && isWanted(owed, owed.deadline))
    .map(({ opensAt, window, deadline }) => ({
      ...{ job, cohort, window, since: opensAt, at: deadline, knowableAt: deadline },
      description: `${job}/${cohort}/${timeOf(window)} was not done by ${timeOf(deadline)}`,
    }));

  const failures = reality.executionsOf(job, cohort).flatMap((failure) => {
    // If no word of the work reached the ledger, it can know only of a miss.
    const heard = didFail(failure) ? reality.heardOf(failure) : [];
    const windows =
      heard.length > 0 ? all.filter(({ executions }) => executions.includes(failure)) : [];
    if (windows.length === 0) return [];

    const { within, grace, lease } = windows[0]!.version;
    const { earliest: at, latest } = reality.endsOf(failure);
    const since = failure.call.calledAt + reality.errorOf(failure).early;
    const lastWordAt = Math.max(latest, heard.at(-1)!.arrivedAt);
    const knowableAt = Math.max(lastWordAt + Math.max(lease, grace), windows.at(-1)!.deadline);
    const others = within
      ? reality.executionsOf(job, cohort).filter(({ call }) => call.calledAt <= knowableAt)
      : windows.flatMap(({ executions }) => executions);
    const isOwed = (owed: OwedWork) =>
      isWanted(owed, at) &&
      !wasCalledOff(history, owed, Math.min(since, owed.opensAt - 1), knowableAt);
    if (!windows.every(isOwed) || wasMadeUpFor(reality, failure, others)) return [];
    return [{ job, cohort, since, at, knowableAt, description: describe(failure) }];
  });

  return [...misses, ...failures];
}
