import type { ReactNode } from 'react';
import type { JobHeadFragment } from '../generated/graphql.ts';
import { ACTION } from '../status/looks.ts';
import { counts, plural } from '../text/numbers.ts';
import { spanOf } from '../text/time.ts';
import { describeSchedule } from '../text/words.ts';
import { Card } from '../ui/card.tsx';
import { Facts } from '../ui/facts.tsx';
import { Age, Time } from '../ui/time.tsx';

export function Policy({ job }: { job: JobHeadFragment }): ReactNode {
  const { schedule, nextWindows, tolerance } = job;
  return (
    <Card title="Schedule and policy" note={`Version ${job.version}`}>
      <Facts
        facts={{
          Schedule: describeSchedule(schedule),
          Cron: schedule?.cron && <code>{schedule.cron}</code>,
          'Next windows':
            nextWindows.length > 0 &&
            nextWindows.map((at) => (
              <div key={at}>
                <Time at={at} />{' '}
                <span className="muted">
                  <Age at={at} />
                </span>
              </div>
            )),
          Starts: job.startsAt && <Time at={job.startsAt} />,
          Grace: spanOf(job.grace),
          Lease: spanOf(job.lease),
          Revision: job.revision && <code>{job.revision}</code>,
          'On a breach': ACTION[job.experiment ? job.onBreach : 'ALERT'].label,
          Tolerance: tolerance > 0 && `${plural(tolerance, 'breach', 'breaches')} in a row`,
          'At least': job.atLeast && counts(job.atLeast),
        }}
      />
    </Card>
  );
}
