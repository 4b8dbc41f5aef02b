import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Resolve } from '../actions/resolve.tsx';
import type { TroubledRunFragment } from '../generated/graphql.ts';
import { HEALTH, STATE } from '../status/looks.ts';
import { runPath } from '../text/paths.ts';
import { Age, Time } from '../ui/time.tsx';
import { Item } from './queue.tsx';

export function RunItem({ run }: { run: TroubledRunFragment }): ReactNode {
  const { id, job, cohort, state, window, deadline, errorCode } = run;
  const reported = state === 'FAILED' || state === 'UNCERTAIN';
  const look = reported ? STATE[state] : { ...HEALTH.OVERDUE, label: STATE[state].label };
  return (
    <Item
      look={look}
      name={
        <Link href={runPath(id)}>
          {job.name} <span className="muted">/</span> {cohort}
        </Link>
      }
      action={<Resolve run={run} />}
    >
      {errorCode && (
        <>
          <code>{errorCode}</code> ·{' '}
        </>
      )}
      <Time at={window} /> · due <Age at={deadline} />
    </Item>
  );
}
