import type { ReactNode } from 'react';
import { useQuery } from '../api/use-query.ts';
import { ExperimentDocument, WorstGateDocument } from '../generated/graphql.ts';
import { JobList } from '../jobs/job-list.tsx';
import { Badge } from '../status/badge.tsx';
import { SIGNAL } from '../status/looks.ts';
import { Loaded } from '../ui/loaded.tsx';
import { NotFound } from '../ui/not-found.tsx';
import { Page } from '../ui/page.tsx';
import { Cohorts } from './cohorts.tsx';
import { Decisions } from './decisions.tsx';
import { GateReason } from './gate-reason.tsx';

export function ExperimentPage({ name }: { name: string }): ReactNode {
  const query = useQuery(ExperimentDocument, { name });
  return (
    <Loaded query={query}>
      {({ experiment }) =>
        experiment ? (
          <Experiment name={experiment.name} />
        ) : (
          <NotFound kind="experiment" name={name} />
        )
      }
    </Loaded>
  );
}

/** The worst signal takes every cohort into account, so the rest does not wait for it. */
function Experiment({ name }: { name: string }): ReactNode {
  const { data, error } = useQuery(WorstGateDocument, { experiment: name });
  const gate = error ? undefined : data?.gate;
  return (
    <Page
      title={name}
      trail={[['Experiments', '/experiments']]}
      badges={gate && <Badge look={SIGNAL[gate.signal]} />}
      summary={
        gate ? (
          <GateReason text={gate.reason} />
        ) : (
          (error?.message ?? <span aria-busy>Reading the gate…</span>)
        )
      }
    >
      <Cohorts experiment={name} />
      <JobList title="Jobs" experiment={name} />
      <Decisions experiment={name} />
    </Page>
  );
}
