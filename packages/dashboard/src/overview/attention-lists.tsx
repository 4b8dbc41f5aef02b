import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { AcknowledgeButton } from '../actions/acknowledge-button.tsx';
import { ResumeButton } from '../actions/resume-button.tsx';
import type { ListedIncidentFragment, OverviewQuery } from '../generated/graphql.ts';
import { getCohortAppearance } from '../hold/hold-appearance.ts';
import { HoldProgress } from '../hold/hold-progress.tsx';
import { describeOnlyCohort } from '../incident/describe-observation.ts';
import { getIncidentActionAppearance } from '../status/appearance.ts';
import { describeAffectedCohorts, describeRule } from '../text/labels.ts';
import { cohortPath, incidentPath, runPath } from '../text/paths.ts';
import { Reason } from '../ui/reason.tsx';
import { Age } from '../ui/time.tsx';
import { AttentionItem, AttentionList } from './attention-list.tsx';
import { RunItem } from './run-item.tsx';

export function AttentionLists({ incidents, holds, overdue, failed }: OverviewQuery): ReactNode {
  return (
    <div className="attention">
      <AttentionList title="Open incidents" param="incidents" list={incidents}>
        {(incident) => <IncidentItem key={incident.id} incident={incident} />}
      </AttentionList>
      <AttentionList title="Rolled back or frozen" param="holds" list={holds}>
        {(hold, cursor) => <HoldItem key={cursor} hold={hold} />}
      </AttentionList>
      <AttentionList title="Past their deadline" param="overdue" list={overdue}>
        {(run) => <RunItem key={run.id} run={run} />}
      </AttentionList>
      <AttentionList title="Failed or uncertain" param="failed" list={failed}>
        {(run) => <RunItem key={run.id} run={run} />}
      </AttentionList>
    </div>
  );
}

function IncidentItem({ incident }: { incident: ListedIncidentFragment }): ReactNode {
  const { id, job, openedAt, acknowledgement } = incident;
  const observation = describeOnlyCohort(incident);
  return (
    <AttentionItem
      appearance={getIncidentActionAppearance(incident)}
      name={
        <Link href={incidentPath(id)}>
          {job.name} <span className="muted">#{id}</span>
        </Link>
      }
      action={<AcknowledgeButton incident={incident} />}
    >
      {observation && `${observation} · `}
      {describeAffectedCohorts(incident)} · opened <Age at={openedAt} />
      {acknowledgement && ` · acknowledged by ${acknowledgement.actor}`}
    </AttentionItem>
  );
}

function HoldItem({ hold }: { hold: OverviewQuery['holds']['edges'][number]['node'] }): ReactNode {
  const { experiment, cohort, signal, since, actor, reason, rule, clearsItself, run } = hold;
  return (
    <AttentionItem
      appearance={getCohortAppearance(signal, [hold])}
      name={
        <Link href={cohortPath(experiment, cohort)}>
          {experiment} <span className="muted">/</span> {cohort}
        </Link>
      }
      action={<ResumeButton experiment={experiment} cohort={cohort} />}
      extra={<HoldProgress holds={[hold]} />}
    >
      <Age at={since} /> by {actor} · {rule && `${describeRule(rule)} · `}
      {clearsItself && 'clears by itself · '}
      {run ? <Link href={runPath(run.id)}>see the breach</Link> : <Reason text={reason} />}
    </AttentionItem>
  );
}
