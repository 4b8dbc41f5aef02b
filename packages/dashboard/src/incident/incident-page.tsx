import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { AcknowledgeButton } from '../actions/acknowledge-button.tsx';
import { nodesOf } from '../api/request.ts';
import { useQuery } from '../api/use-query.ts';
import { ControlProvider } from '../experiment/control-tag.tsx';
import { IncidentDocument, type IncidentQuery } from '../generated/graphql.ts';
import { useCursor } from '../state/use-param.ts';
import { getIncidentActionAppearance, getIncidentAppearance } from '../status/appearance.ts';
import { Badge } from '../status/badge.tsx';
import { formatNumber } from '../text/numbers.ts';
import { experimentPath, incidentPath, jobPath } from '../text/paths.ts';
import { Card } from '../ui/card.tsx';
import { DescriptionList } from '../ui/description-list.tsx';
import { LinkList } from '../ui/link-list.tsx';
import { NotFound } from '../ui/not-found.tsx';
import { Notice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { Pager } from '../ui/pager.tsx';
import { QueryView } from '../ui/query-view.tsx';
import { Reason } from '../ui/reason.tsx';
import { Age, Time } from '../ui/time.tsx';
import { AffectedTable } from './affected-table.tsx';
import { DeliveryTable } from './delivery-table.tsx';
import { ResumeIncident } from './resume-incident.tsx';
import { TargetTable } from './target-table.tsx';

export function IncidentPage({ id }: { id: string }): ReactNode {
  const query = useQuery(IncidentDocument, {
    id,
    cohorts: useCursor('cohorts'),
    deliveries: useCursor('deliveries'),
  });
  return (
    <QueryView query={query}>
      {({ incident }) =>
        incident ? <Incident incident={incident} /> : <NotFound kind="incident" name={id} />
      }
    </QueryView>
  );
}

function Incident({ incident }: { incident: NonNullable<IncidentQuery['incident']> }): ReactNode {
  const { id, job, openedAt, resolvedAt, acknowledgement, cohorts, deliveries } = incident;
  const { enforcement, behind, jobsBehind } = incident;
  // Once it is resolved, a rollback of one of its cohorts belongs to a later incident.
  const targets = enforcement.filter(({ pendingResumes }) => !resolvedAt || pendingResumes > 0);
  const affected = <AffectedTable rows={nodesOf(cohorts)} />;
  return (
    <Page
      title={`Incident ${id}`}
      breadcrumbs={[['Incidents', '/incidents']]}
      badges={
        <>
          <Badge appearance={getIncidentAppearance(incident)} />
          <Badge appearance={getIncidentActionAppearance(incident)} />
        </>
      }
      summary={
        <>
          <Link href={jobPath(job.name)}>{job.name}</Link>
          {job.experiment && (
            <>
              {' '}
              in <Link href={experimentPath(job.experiment)}>{job.experiment}</Link>
            </>
          )}{' '}
          · opened <Age at={openedAt} />
        </>
      }
      actions={<AcknowledgeButton incident={incident} />}
    >
      {acknowledgement && (
        <Notice tone="neutral" shape="eye">
          Acknowledged by {acknowledgement.actor} <Age at={acknowledgement.at} />:{' '}
          <Reason text={acknowledgement.reason} />
        </Notice>
      )}
      {incident.causedByOutage && (
        <Notice tone="info" shape="bolt">
          An outage of the ledger opened this incident. The workers may have run without being able
          to report.
        </Notice>
      )}
      {behind.length > 0 && (
        <Notice tone="info" shape="arrow">
          Its trouble follows from{' '}
          <LinkList
            links={behind.map((each) => [`${each.job.name} #${each.id}`, incidentPath(each.id)])}
          />
          . A channel that was told of that gets no message about this incident.
        </Notice>
      )}
      {jobsBehind.length > 0 && (
        <Notice tone="info" shape="arrow">
          Jobs behind it:{' '}
          <LinkList
            links={jobsBehind.map((each) => [
              `${each.job} #${each.incidentId}`,
              incidentPath(each.incidentId),
            ])}
          />
          .
        </Notice>
      )}
      {!resolvedAt && incident.failingCount === 0 && (
        <Notice tone="neutral" shape="undo">
          No cohort is failing. It stays open until none of them is rolled back.
        </Notice>
      )}
      <div className="card">
        <DescriptionList
          layout="stats"
          items={{
            Opened: <Time at={openedAt} format="dateMinutes" />,
            Resolved: resolvedAt ? <Time at={resolvedAt} format="dateMinutes" /> : 'Not yet',
            'Cohorts affected': formatNumber(incident.cohortCount),
            'Not recovered': formatNumber(incident.failingCount),
            Breaches: formatNumber(incident.breachCount),
          }}
        />
      </div>
      {targets.length > 0 && (
        <Card title="Targets">
          <TargetTable rows={targets} />
        </Card>
      )}
      <Card
        title="Affected cohorts"
        note="Each with its newest run in trouble"
        tools={
          !resolvedAt && job.experiment && <ResumeIncident experiment={job.experiment} id={id} />
        }
      >
        {job.experiment ? (
          <ControlProvider experiment={job.experiment}>{affected}</ControlProvider>
        ) : (
          affected
        )}
        <Pager param="cohorts" page={cohorts.pageInfo} />
      </Card>
      <Card title="Deliveries">
        <DeliveryTable rows={nodesOf(deliveries)} />
        <Pager param="deliveries" page={deliveries.pageInfo} />
      </Card>
    </Page>
  );
}
