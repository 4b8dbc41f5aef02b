import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Acknowledge } from '../actions/acknowledge.tsx';
import { Resume } from '../actions/steer.tsx';
import type { IncidentRowFragment, OverviewQuery } from '../generated/graphql.ts';
import { ACTION, SIGNAL } from '../status/looks.ts';
import { cohortPath, incidentPath, runPath } from '../text/paths.ts';
import { describeReach } from '../text/words.ts';
import { Reason } from '../ui/reason.tsx';
import { Age } from '../ui/time.tsx';
import { Item, Queue } from './queue.tsx';
import { RunItem } from './run-item.tsx';

export function Attention({ incidents, holds, overdue, failed }: OverviewQuery): ReactNode {
  return (
    <div className="attention">
      <Queue title="Open incidents" param="incidents" list={incidents}>
        {(incident) => <IncidentItem key={incident.id} incident={incident} />}
      </Queue>
      <Queue title="Rolled back or frozen" param="holds" list={holds}>
        {(hold, cursor) => <HoldItem key={cursor} hold={hold} />}
      </Queue>
      <Queue title="Past their deadline" param="overdue" list={overdue}>
        {(run) => <RunItem key={run.id} run={run} />}
      </Queue>
      <Queue title="Failed or uncertain" param="failed" list={failed}>
        {(run) => <RunItem key={run.id} run={run} />}
      </Queue>
    </div>
  );
}

function IncidentItem({ incident }: { incident: IncidentRowFragment }): ReactNode {
  const { id, job, action, openedAt, acknowledgement } = incident;
  return (
    <Item
      look={ACTION[action]}
      name={
        <Link href={incidentPath(id)}>
          {job.name} <span className="muted">#{id}</span>
        </Link>
      }
      action={<Acknowledge incident={incident} />}
    >
      {describeReach(incident)} · opened <Age at={openedAt} />
      {acknowledgement && ` · acknowledged by ${acknowledgement.actor}`}
    </Item>
  );
}

function HoldItem({ hold }: { hold: OverviewQuery['holds']['edges'][number]['node'] }): ReactNode {
  const { experiment, cohort, signal, since, actor, reason, run } = hold;
  return (
    <Item
      look={SIGNAL[signal]}
      name={
        <Link href={cohortPath(experiment, cohort)}>
          {experiment} <span className="muted">/</span> {cohort}
        </Link>
      }
      action={<Resume experiment={experiment} cohort={cohort} />}
    >
      <Age at={since} /> by {actor} ·{' '}
      {run ? <Link href={runPath(run.id)}>see the breach</Link> : <Reason text={reason} />}
    </Item>
  );
}
