import type { ReactNode } from 'react';
import type { HoldStateFragment, TargetStateFragment } from '../generated/graphql.ts';
import { type Appearance, ON_TRIAL, TARGET } from '../status/appearance.ts';
import { Icon } from '../status/icon.tsx';
import { Age, Time } from '../ui/time.tsx';

const TRIAL_FAILED: Appearance = { label: 'Trial failed', shape: 'cross', tone: 'bad' };

function Line({
  appearance: { label, shape, tone },
  children,
}: {
  appearance: Appearance;
  children: ReactNode;
}): ReactNode {
  return (
    <span className="detail progress">
      <span className={`tone-text ${tone}`}>
        <Icon shape={shape} /> {label}
      </span>{' '}
      {children}
    </span>
  );
}

function TrialLine({ hold }: { hold: HoldStateFragment }): ReactNode {
  const { trial, trialStartedAt, trialFailedAt, trialProgress } = hold;
  if (trial && trialStartedAt) {
    return (
      <Line appearance={ON_TRIAL}>
        since <Time at={trialStartedAt} />
        {trialProgress.map(
          ({ job, onTime, needed }) => ` · ${job}: ${onTime} of ${needed} on time`,
        )}
      </Line>
    );
  }
  return (
    trialFailedAt && (
      <Line appearance={TRIAL_FAILED}>
        <Age at={trialFailedAt} />
      </Line>
    )
  );
}

/** The error of a failing target is among the warnings at the top of the page. */
function TargetLine({ target, state, since }: TargetStateFragment): ReactNode {
  return (
    <Line appearance={TARGET[state]}>
      in {target}
      {state === 'FAILING' && ', unconfirmed'} since <Time at={since} />
    </Line>
  );
}

/** A line for each hold's trial, and one for each target, which a cohort's rollbacks share. */
export function HoldProgress({ holds }: { holds: readonly HoldStateFragment[] }): ReactNode {
  const targets = new Map(
    holds.flatMap(({ enforcement }) => enforcement).map((each) => [each.target, each]),
  );
  const trials = new Map(
    holds.map((hold) => [JSON.stringify([hold.trialFailedAt, hold.trialProgress]), hold]),
  );
  return (
    <>
      {[...targets.values()].map((each) => (
        <TargetLine key={each.target} {...each} />
      ))}
      {[...trials].map(([key, hold]) => (
        <TrialLine key={key} hold={hold} />
      ))}
    </>
  );
}
