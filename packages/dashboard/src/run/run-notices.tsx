import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunDetailsFragment } from '../generated/graphql.ts';
import { ACTION, INCOMPLETE, STATE } from '../status/appearance.ts';
import { isIncomplete } from '../status/attempts.ts';
import { EXCUSE_DESCRIPTIONS } from '../text/labels.ts';
import { incidentPath, jobIncidentsPath } from '../text/paths.ts';
import { Notice } from '../ui/notice.tsx';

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

export function RunNotices({ run }: Props): ReactNode {
  return (
    <>
      {run.excuse && run.health === 'EXCUSED' && (
        <Notice tone="neutral" shape="dash">
          <strong>This run is excused.</strong> {EXCUSE_DESCRIPTIONS[run.excuse]}
        </Notice>
      )}
      {run.state === 'UNCERTAIN' && (
        <Notice tone="warn" shape="question">
          <strong>The work may or may not have committed.</strong> Look in the worker’s own store,
          then resolve this run.
        </Notice>
      )}
      <WithdrawalNotice run={run} />
      <IncompleteNotice run={run} />
      <AfterSuccessNotice run={run} />
      {run.appliedTwice && (
        <Notice tone="bad">
          <strong>Applied twice.</strong> More than one attempt of this guarded work committed.{' '}
          <IncidentLink run={run} />
        </Notice>
      )}
    </>
  );
}
