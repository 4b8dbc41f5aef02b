import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Resolve } from '../actions/resolve.tsx';
import { useQuery } from '../api/use-query.ts';
import { RunDocument, type RunQuery, type RunStoryFragment } from '../generated/graphql.ts';
import { Badge } from '../status/badge.tsx';
import { HEALTH, STATE } from '../status/looks.ts';
import { incidentPath, jobPath } from '../text/paths.ts';
import { EXCUSES } from '../text/words.ts';
import { Card } from '../ui/card.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { NotFound } from '../ui/not-found.tsx';
import { Notice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { Age, Time } from '../ui/time.tsx';
import { AttemptChart } from './attempt-chart.tsx';
import { Evidence } from './evidence.tsx';
import { momentsOf } from './moments.ts';
import { Timeline } from './timeline.tsx';

export function RunPage({ id }: { id: string }): ReactNode {
  const query = useQuery(RunDocument, { id });
  return (
    <Loaded query={query}>
      {(data) =>
        data.run ? <Run run={data.run} data={data} /> : <NotFound kind="run" name={id} />
      }
    </Loaded>
  );
}

function Run({ run, data }: { run: RunStoryFragment; data: RunQuery }): ReactNode {
  const { job, incident } = run;
  return (
    <Page
      title={`${job.name} / ${run.cohort}`}
      trail={[
        ['Jobs', '/jobs'],
        [job.name, jobPath(job.name)],
      ]}
      badges={
        <>
          <Badge look={HEALTH[run.health]} />
          <Badge look={STATE[run.state]} />
        </>
      }
      summary={
        <>
          The window of <Time at={run.window} format="full" /> · due <Age at={run.deadline} />
        </>
      }
      actions={<Resolve run={run} />}
    >
      {run.excuse && run.health === 'EXCUSED' && (
        <Notice tone="quiet" shape="dash">
          <strong>This run is not owed.</strong> {EXCUSES[run.excuse]}
        </Notice>
      )}
      {run.state === 'UNCERTAIN' && (
        <Notice tone="warn" shape="question">
          <strong>The work may or may not have committed.</strong> Look in the worker’s own store,
          then resolve this run.
        </Notice>
      )}
      {run.appliedTwice && (
        <Notice tone="bad">
          <strong>Applied twice.</strong> More than one attempt of this guarded work succeeded.
        </Notice>
      )}
      <div className="columns">
        <Card title="Timeline">
          <AttemptChart run={run} />
          <Timeline moments={momentsOf(run, data)} window={run.window} />
          {incident?.deliveries.pageInfo.hasNextPage && (
            <p className="card-foot">
              <Link href={incidentPath(incident.id)}>The incident has earlier deliveries.</Link>
            </p>
          )}
        </Card>
        <Evidence run={run} />
      </div>
    </Page>
  );
}
