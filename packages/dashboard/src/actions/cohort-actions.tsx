import type { ReactNode } from 'react';
import { request } from '../api/request.ts';
import { FreezeCohortDocument, RollBackCohortDocument, type Signal } from '../generated/graphql.ts';
import { ActionButton } from './action-button.tsx';
import { ResumeButton } from './resume-button.tsx';

interface Props {
  readonly experiment: string;
  readonly cohort: string;
}

/** Buttons for the actions that would change a cohort's current signal. */
export function CohortActions({
  experiment,
  cohort,
  signal,
  onTrial,
}: Props & { signal: Signal; onTrial: boolean }): ReactNode {
  const held = signal === 'FREEZE' || signal === 'ROLLBACK';
  return (
    <>
      {held ? (
        <ResumeButton experiment={experiment} cohort={cohort} />
      ) : (
        <ActionButton
          verb="Freeze"
          subject={cohort}
          description={`Keeps this cohort of ${experiment} from advancing until it is resumed. Its workers still run.`}
          onConfirm={(reason) => request(FreezeCohortDocument, { experiment, cohort, reason })}
        />
      )}
      {(signal !== 'ROLLBACK' || onTrial) && (
        <ActionButton
          verb="Roll back"
          subject={cohort}
          description={`${onTrial ? 'Ends the trial, and halts' : 'Halts'} the work of this cohort of ${experiment} until it is resumed. No other cohort is touched.`}
          destructive
          onConfirm={(reason) => request(RollBackCohortDocument, { experiment, cohort, reason })}
        />
      )}
    </>
  );
}
