import type { ReactNode } from 'react';
import { request } from '../api/request.ts';
import {
  FreezeCohortDocument,
  ResumeCohortDocument,
  RollBackCohortDocument,
  type Signal,
} from '../generated/graphql.ts';
import { Action } from './action.tsx';

interface Props {
  readonly experiment: string;
  readonly cohort: string;
}

export function Resume({ experiment, cohort }: Props): ReactNode {
  return (
    <Action
      verb="Resume"
      subject={cohort}
      effect={`Ends every freeze and rollback of this cohort in ${experiment}. Its workers run again.`}
      act={(reason) => request(ResumeCohortDocument, { experiment, cohort, reason })}
    />
  );
}

/** The actions that would change a cohort's present signal. */
export function Steer({ experiment, cohort, signal }: Props & { signal: Signal }): ReactNode {
  const held = signal === 'FREEZE' || signal === 'ROLLBACK';
  return (
    <>
      {held ? (
        <Resume experiment={experiment} cohort={cohort} />
      ) : (
        <Action
          verb="Freeze"
          subject={cohort}
          effect={`Keeps this cohort of ${experiment} from advancing until it is resumed. Its workers still run.`}
          act={(reason) => request(FreezeCohortDocument, { experiment, cohort, reason })}
        />
      )}
      {signal !== 'ROLLBACK' && (
        <Action
          verb="Roll back"
          subject={cohort}
          effect={`Halts the workers of this cohort of ${experiment} until it is resumed. No other cohort is touched.`}
          harsh
          act={(reason) => request(RollBackCohortDocument, { experiment, cohort, reason })}
        />
      )}
    </>
  );
}
