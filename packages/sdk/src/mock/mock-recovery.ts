// How a rollback of the mock ledger ends: by a resume, or by passing a trial.
import { LedgerRefusedError } from '../errors.ts';
import type * as api from '../generated/graphql.ts';
import type { HoldState } from './mock-holds.ts';
import { decidingAttempt, stateOf, type MockRun } from './mock-run.ts';
import type { MockState } from './mock-state.ts';

/** @param known The cohorts that `all` selects, besides those that a hold has named. */
export function resumeCohorts(
  { holds }: MockState,
  { cohorts, incident, all, trial }: api.ResumeCohortsInput,
  known: readonly string[],
): api.ResumeCohortsMutation['resumeCohorts'] {
  if ([cohorts != null, incident != null, all === true].filter(Boolean).length !== 1) {
    throw new LedgerRefusedError(
      'BAD_USER_INPUT',
      'Give exactly one of cohorts, incident and all.',
    );
  }
  if (incident != null) {
    throw new LedgerRefusedError(
      'NOT_MOCKED',
      'The mock ledger has no incidents. Name the cohorts.',
    );
  }

  const from: HoldState[] = trial ? ['halted'] : ['halted', 'trial'];
  const selected = new Set(cohorts ?? [...known, ...holds.cohorts]);
  const changed = [...selected].filter((cohort) => holds.hasState(cohort, ...from)).sort();
  const targets = all ? [{}] : changed.map((cohort) => ({ cohort }));
  for (const target of targets) holds.set(target, trial ? 'trial' : 'none');
  return { count: changed.length, cohorts: changed };
}

/** Whether the job's latest `advanceAfter` runs of the trial succeeded at its current revision. */
function hasProof(mockState: MockState, job: string, cohort: string): boolean {
  const { since } = mockState.holds.of({ job, cohort });
  const needed = mockState.definitionOf(job)?.advanceAfter ?? 1;
  const revision = [...mockState.attempts.values()].findLast(
    ({ report, fallback }) => report.job === job && report.revision !== undefined && !fallback,
  )?.report.revision;
  const latest = [...mockState.runs.values()]
    .filter((run) => run.job === job && run.cohort === cohort && Date.parse(run.window) >= since)
    .filter((run) => !['SCHEDULED', 'RUNNING', 'SKIPPED'].includes(stateOf(run)))
    .sort((a, b) => a.window.localeCompare(b.window))
    .slice(-needed)
    .map(decidingAttempt);
  return (
    latest.length === needed &&
    latest.every((each) => each?.state === 'SUCCEEDED' && each.report.revision === revision)
  );
}

/** Ends a cohort's rollback once every job of the experiment has passed, as for an operator's hold. */
export function reviewTrial(mockState: MockState, run: MockRun): void {
  const { cohort } = run;
  const { holds } = mockState;
  if (holds.of(run).state !== 'trial') return;

  const experiment = mockState.experimentOf(run);
  const jobs = mockState
    .jobsWith(cohort)
    .filter((job) => holds.of({ job, cohort }).state === 'trial')
    .filter((job) => mockState.experimentOf({ job, cohort }) === experiment);
  if (jobs.every((job) => hasProof(mockState, job, cohort)))
    holds.set({ ...holds.of(run).target, cohort }, 'none');
}
