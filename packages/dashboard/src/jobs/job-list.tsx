import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Acknowledge } from '../actions/acknowledge.tsx';
import { PauseToggle } from '../actions/pause.tsx';
import { nodesOf } from '../api/request.ts';
import { useQuery } from '../api/use-query.ts';
import { JobListDocument, type JobRowFragment } from '../generated/graphql.ts';
import { useCursor, useParam } from '../state/use-param.ts';
import { Badge } from '../status/badge.tsx';
import { Legend } from '../status/legend.tsx';
import { HEALTH, type Look, PAUSED } from '../status/looks.ts';
import { Strip } from '../status/strip.tsx';
import { lookOfTally, WINDOW_LOOKS } from '../status/tally.ts';
import { number } from '../text/numbers.ts';
import { jobPath } from '../text/paths.ts';
import { spanOf } from '../text/time.ts';
import { describeSchedule } from '../text/words.ts';
import { Card } from '../ui/card.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Pager } from '../ui/pager.tsx';
import { SearchBox } from '../ui/search-box.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { FirstRun } from './first-run.tsx';

function lookOfJob(job: JobRowFragment): Look {
  if (job.scheduleError) return { label: 'Broken schedule', shape: 'bang', tone: 'bad' };
  if (job.incident) return { label: 'Incident', shape: 'bang', tone: 'bad' };
  if (job.pause) return PAUSED;
  const looks = nodesOf(job.windows).map(({ health }) => lookOfTally(health));
  return looks.find((look) => look !== HEALTH.PENDING) ?? HEALTH.PENDING;
}

const COLUMNS: readonly Column<JobRowFragment>[] = [
  {
    title: 'Job',
    kind: 'name',
    cell: ({ name, experiment, mode }) => (
      <>
        <Link href={jobPath(name)}>{name}</Link>
        {experiment && <span className="tag">{experiment}</span>}
        {mode === 'SHADOW' && <span className="tag">shadow mode</span>}
      </>
    ),
  },
  { title: 'Status', cell: (job) => <Badge look={lookOfJob(job)} /> },
  { title: 'Schedule', cell: ({ schedule }) => describeSchedule(schedule) },
  { title: 'Grace', kind: 'numeric', cell: ({ grace }) => spanOf(grace) },
  {
    title: 'Recent windows',
    kind: 'windows',
    cell: (job) => <Strip windows={nodesOf(job.windows)} />,
  },
];

const ACTIONS: Column<JobRowFragment> = {
  title: 'Actions',
  kind: 'actions',
  cell: (job) => (
    <>
      {job.incident && <Acknowledge incident={job.incident} />}
      <PauseToggle job={job} />
    </>
  ),
};

/** Every job, or those of one experiment together with their actions. */
export function JobList({ title, experiment }: { title: string; experiment?: string }): ReactNode {
  const search = useParam('search').trim();
  const filter = { search: search || null, experiment };
  const query = useQuery(JobListDocument, { filter, after: useCursor('jobs') });
  if (query.data?.jobCount === 0 && !query.outdated && !search) return <FirstRun />;

  return (
    <Card
      title={title}
      note={query.data && number(query.data.jobCount)}
      tools={<SearchBox label="Search jobs" param="search" resets="jobs" />}
    >
      <Loaded query={query}>
        {({ jobs }) => (
          <>
            <Table
              columns={experiment ? [...COLUMNS, ACTIONS] : COLUMNS}
              rows={nodesOf(jobs)}
              keyOf={({ name }) => name}
              empty="No job matches."
            />
            <div className="card-foot">
              <Legend looks={WINDOW_LOOKS} />
              <Pager param="jobs" page={jobs.pageInfo} />
            </div>
          </>
        )}
      </Loaded>
    </Card>
  );
}
