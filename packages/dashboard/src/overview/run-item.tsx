import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ResolveButton } from '../actions/resolve-button.tsx';
import type { RunItemFragment } from '../generated/graphql.ts';
import { type Appearance, FALLBACK, HEALTH, INCOMPLETE, STATE } from '../status/appearance.ts';
import { isIncomplete } from '../status/attempts.ts';
import { runPath } from '../text/paths.ts';
import { Age, Time } from '../ui/time.tsx';
import { AttentionItem } from './attention-list.tsx';

interface Props {
  readonly run: RunItemFragment;
  /** What its incident says of it. A run that has succeeded is listed only for that reason. */
  readonly observation?: string;
}

function getAppearance({
  run: { state, fallbackState, attempts },
  observation,
}: Props): Appearance {
  if (state === 'SKIPPED' && fallbackState) return FALLBACK[fallbackState];
  if (state === 'SUCCEEDED' && observation)
    return { ...STATE.FAILED, tone: 'warn', label: observation };
  if (state === 'FAILED' && attempts.some(isIncomplete)) return INCOMPLETE;
  const reported = state === 'FAILED' || state === 'UNCERTAIN';
  return reported ? STATE[state] : { ...HEALTH.OVERDUE, label: STATE[state].label };
}

export function RunItem({ run, observation }: Props): ReactNode {
  const { id, job, cohort, window, deadline, state, errorCode, fallbackState } = run;
  return (
    <AttentionItem
      appearance={getAppearance({ run, observation })}
      name={
        <Link href={runPath(id)}>
          {job.name} <span className="muted">/</span> {cohort}
        </Link>
      }
      action={<ResolveButton run={run} />}
    >
      {errorCode && (
        <>
          <code>{errorCode}</code> ·{' '}
        </>
      )}
      {fallbackState && state !== 'SKIPPED' && `${FALLBACK[fallbackState].label.toLowerCase()} · `}
      <Time at={window} /> · due <Age at={deadline} />
    </AttentionItem>
  );
}
