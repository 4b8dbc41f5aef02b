import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunStoryFragment } from '../generated/graphql.ts';
import { counts, number } from '../text/numbers.ts';
import { cohortPath, incidentPath } from '../text/paths.ts';
import { Card } from '../ui/card.tsx';
import { Facts } from '../ui/facts.tsx';
import { Time } from '../ui/time.tsx';

const code = (text: string | null): ReactNode => text && <code>{text}</code>;

export function Evidence({ run }: { run: RunStoryFragment }): ReactNode {
  const { policy, incident } = run;
  const atLeast = { ...policy.atLeast, ...run.atLeast };
  return (
    <Card title="Evidence">
      <Facts
        facts={{
          Revision: code(run.revision) ?? 'None',
          'Job’s revision': policy.revision !== run.revision && code(policy.revision),
          Snapshot: code(run.snapshot) ?? 'None',
          Counts: run.counts ? counts(run.counts) : 'None',
          'At least': Object.keys(atLeast).length > 0 && counts(atLeast),
          'Error code': code(run.errorCode),
          'Skip code': code(run.skipCode),
          Attempts: run.attempts.length,
          'Refused starts': run.refusedStarts > 0 && number(run.refusedStarts),
          Deadline: <Time at={run.deadline} />,
          Policy: `Version ${policy.version}`,
          Experiment: policy.experiment && (
            <Link href={cohortPath(policy.experiment, run.cohort)}>{policy.experiment}</Link>
          ),
          Incident: incident && (
            <Link href={incidentPath(incident.id)}>Incident {incident.id}</Link>
          ),
          'Run id': code(run.id),
        }}
      />
    </Card>
  );
}
