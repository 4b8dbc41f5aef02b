import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunDetailsFragment, RunState } from '../generated/graphql.ts';
import { getCohortAppearance, worstSignalOf } from '../hold/hold-appearance.ts';
import { HoldProgress } from '../hold/hold-progress.tsx';
import { ACTION, FALLBACK, INCOMPLETE, isHalted, STATE } from '../status/appearance.ts';
import { isIncomplete } from '../status/attempts.ts';
import { EXCUSE_DESCRIPTIONS } from '../text/labels.ts';
import { cohortPath, incidentPath, jobIncidentsPath } from '../text/paths.ts';
import { Notice } from '../ui/notice.tsx';
import { UpstreamRun } from '../upstream/upstream-run.tsx';

interface Props {
  readonly run: RunDetailsFragment;
}

function IncidentLink({ run: { incident, job } }: Props): ReactNode {
  return incident ? (
    <Link href={incidentPath(incident.id)}>See incident {incident.id}.</Link>
  ) : (
    <Link href={jobIncidentsPath(job.name)}>See the job’s incidents.</Link>
  );
}

function IncompleteNotice({ run }: Props): ReactNode {
  const incomplete = run.attempts.filter(isIncomplete);
  if (incomplete.length === 0 || run.state === 'SUCCEEDED') return null;
  return (
    <Notice tone={INCOMPLETE.tone} shape={INCOMPLETE.shape}>
      <strong>The work committed, with counts below the minimum.</strong> A guarded rerun is refused
      unless it is idempotent.
      {incomplete.every(({ resolution }) => !resolution) &&
        ' If the work has been undone, resolve this run as not committed to allow one.'}
    </Notice>
  );
}

function AfterSuccessNotice({ run }: Props): ReactNode {
  const attempt = run.failureAfterSuccess;
  if (!attempt) return null;
  let outcome = 'may or may not have committed';
  if (attempt.state === 'FAILED') {
    outcome = attempt.committed ? 'committed with counts below the minimum' : 'failed';
  }
  return (
    <Notice tone="warn" shape={STATE[attempt.state].shape}>
      <strong>
        The run succeeded, but attempt {attempt.number} came later and {outcome}.
      </strong>{' '}
      The success stands. <IncidentLink run={run} />
    </Notice>
  );
}

function WithdrawalNotice({ run: { decision } }: Props): ReactNode {
  if (!decision?.withdrawnAt) return null;
  return (
    <Notice tone="neutral" shape="dash">
      <strong>The {ACTION[decision.action].label.toLowerCase()} was withdrawn.</strong>{' '}
      {decision.withdrawalReason}
    </Notice>
  );
}

const FALLBACK_NOTES: Partial<Record<RunState, readonly [string, string]>> = {
  RUNNING: ['The fallback is running in place of the work.', ''],
  SUCCEEDED: ['The fallback ran in place of the work.', 'It does not count as the work’s success.'],
  FAILED: ['The fallback failed.', ''],
  UNCERTAIN: [
    'The fallback may or may not have committed.',
    'Look in the worker’s own store, then resolve it.',
  ],
};

function FallbackNotice({ run }: Props): ReactNode {
  const { fallbackState, appliedTwice } = run;
  const note = fallbackState && FALLBACK_NOTES[fallbackState];
  if (!note || appliedTwice) return null;
  const { tone, shape } = FALLBACK[fallbackState];
  return (
    <Notice tone={tone} shape={shape}>
      <strong>{note[0]}</strong> {note[1]}
      {fallbackState === 'FAILED' && <IncidentLink run={run} />}
    </Notice>
  );
}

/** Leaves out the holds that came after a run which had no part in them. */
function HoldNotice({ run }: Props): ReactNode {
  const { experiment } = run.policy;
  const holds = run.holds.filter(({ since }) => run.decision !== null || since < run.deadline);
  if (!experiment || holds.length === 0) return null;
  const { label, shape } = getCohortAppearance(worstSignalOf(holds), holds);
  return (
    <Notice tone="neutral" shape={shape}>
      <Link href={cohortPath(experiment, run.cohort)}>The cohort now</Link>:{' '}
      <strong>{label.toLowerCase()}.</strong>
      <HoldProgress holds={holds} />
    </Notice>
  );
}

function UpstreamNotices({ run: { upstream, health } }: Props): ReactNode {
  if (health === 'ON_TIME' || health === 'EXCUSED') return null;
  return upstream
    .filter(({ blocking }) => blocking)
    .map((each) => (
      <Notice key={each.runId} tone="info" shape="arrow">
        <strong>Upstream</strong> <UpstreamRun run={each} />.
      </Notice>
    ));
}

export function RunNotices({ run }: Props): ReactNode {
  return (
    <>
      {run.excuse && run.health === 'EXCUSED' && (
        <Notice tone="neutral" shape="dash">
          <strong>This run is excused.</strong> {EXCUSE_DESCRIPTIONS[run.excuse]}
          {isHalted(run) && !run.fallbackState && ' No fallback has run.'}
        </Notice>
      )}
      {run.state === 'UNCERTAIN' && (
        <Notice tone="warn" shape="question">
          <strong>The work may or may not have committed.</strong> Look in the worker’s own store,
          then resolve this run.
        </Notice>
      )}
      <FallbackNotice run={run} />
      <UpstreamNotices run={run} />
      <WithdrawalNotice run={run} />
      <IncompleteNotice run={run} />
      <AfterSuccessNotice run={run} />
      {run.appliedTwice && (
        <Notice tone="bad">
          <strong>Applied twice.</strong>{' '}
          {run.fallbackState === 'SUCCEEDED'
            ? 'The fallback committed, and so did another attempt.'
            : 'More than one attempt of this guarded work committed.'}{' '}
          <IncidentLink run={run} />
        </Notice>
      )}
      <HoldNotice run={run} />
    </>
  );
}
