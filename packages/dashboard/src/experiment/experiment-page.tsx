import type { ReactNode } from 'react';
import { useQuery } from '../api/use-query.ts';
import { ExperimentDocument } from '../generated/graphql.ts';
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
          <Page
            title={experiment.name}
            trail={[['Experiments', '/experiments']]}
            badges={<Badge look={SIGNAL[experiment.gate.signal]} />}
            summary={<GateReason text={experiment.gate.reason} />}
          >
            <Cohorts experiment={experiment.name} />
            <JobList title="Jobs" experiment={experiment.name} />
            <Decisions experiment={experiment.name} />
          </Page>
        ) : (
          <NotFound kind="experiment" name={name} />
        )
      }
    </Loaded>
  );
}
