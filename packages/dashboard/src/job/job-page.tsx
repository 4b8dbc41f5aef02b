import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { PauseToggle } from '../actions/pause.tsx';
import { useQuery } from '../api/use-query.ts';
import { JobDocument, type JobHeadFragment } from '../generated/graphql.ts';
import { Badge } from '../status/badge.tsx';
import { PAUSED, SHADOW } from '../status/looks.ts';
import { experimentPath } from '../text/paths.ts';
import { spanOf } from '../text/time.ts';
import { describeSchedule } from '../text/words.ts';
import { Loaded } from '../ui/loaded.tsx';
import { NotFound } from '../ui/not-found.tsx';
import { Page } from '../ui/page.tsx';
import { Advice } from './figures/advice.tsx';
import { Durations } from './figures/durations.tsx';
import { Slo } from './figures/slo.tsx';
import { Windows } from './grid/windows.tsx';
import { JobNotices } from './job-notices.tsx';
import { Policy } from './policy.tsx';
import { Versions } from './versions.tsx';

export function JobPage({ name }: { name: string }): ReactNode {
  const query = useQuery(JobDocument, { name });
  return (
    <Loaded query={query}>
      {({ job }) => (job ? <Job job={job} /> : <NotFound kind="job" name={name} />)}
    </Loaded>
  );
}

function Job({ job }: { job: JobHeadFragment }): ReactNode {
  const { name, version, experiment } = job;
  return (
    <Page
      title={name}
      trail={[['Jobs', '/jobs']]}
      badges={
        <>
          {job.pause && <Badge look={PAUSED} />}
          {job.mode === 'SHADOW' && <Badge look={SHADOW} />}
        </>
      }
      summary={
        <>
          {describeSchedule(job.schedule)} · {spanOf(job.grace)} of grace
          {experiment && (
            <>
              {' '}
              · in <Link href={experimentPath(experiment)}>{experiment}</Link>
            </>
          )}
        </>
      }
      actions={
        <>
          <Link className="button" href={`/incidents?job=${encodeURIComponent(name)}`}>
            Its incidents
          </Link>
          {!job.removedAt && <PauseToggle job={job} />}
        </>
      }
    >
      <JobNotices job={job} />
      <Windows job={name} version={version} />
      {/* What rests on the definition, and is asked for rarely, starts afresh with a new one. */}
      <div className="columns" key={version}>
        <div className="stack">
          <Slo job={name} />
          <Durations job={name} />
          <Versions job={name} />
        </div>
        <div className="stack">
          <Policy job={job} />
          <Advice job={name} />
        </div>
      </div>
    </Page>
  );
}
