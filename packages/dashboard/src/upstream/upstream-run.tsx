import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { UpstreamRunFragment } from '../generated/graphql.ts';
import { STANDING_LABELS } from '../text/labels.ts';
import { pluralise } from '../text/numbers.ts';
import { runPath } from '../text/paths.ts';
import { Time } from '../ui/time.tsx';

/** Names and links an upstream run, and says how it stands. */
export function UpstreamRun({ run }: { run: UpstreamRunFragment }): ReactNode {
  const { runId, job, cohort, window, standing, peerOnTime, blocking, runCount } = run;
  return (
    <>
      <Link href={runPath(runId)}>
        {job}/{cohort} of <Time at={window} />
      </Link>
      : {STANDING_LABELS[standing]}
      {blocking && runCount > 1 && `, the worst of ${pluralise(runCount, 'run')}`}
      {peerOnTime && ', but another cohort that needs it was on time'}
    </>
  );
}
