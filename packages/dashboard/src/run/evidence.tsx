import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunDetailsFragment } from '../generated/graphql.ts';
import { STATE } from '../status/appearance.ts';
import { isUsed, isWork } from '../status/attempts.ts';
import { formatCounts, formatNumber } from '../text/numbers.ts';
import { cohortPath, incidentPath } from '../text/paths.ts';
import { Card } from '../ui/card.tsx';
import { DescriptionList } from '../ui/description-list.tsx';
import { Time } from '../ui/time.tsx';
import { UpstreamRun } from '../upstream/upstream-run.tsx';

const code = (text: string | null): ReactNode => text && <code>{text}</code>;
const unlessZero = (count: number): ReactNode => count > 0 && formatNumber(count);

/** The run's own revision, counts and error code are those of the work. */
function describeFallback({ fallbackState, attempts }: RunDetailsFragment): ReactNode {
  const attempt = attempts.findLast(
    (each) => each.fallback && isUsed(each) && each.state === fallbackState,
  );
  if (!attempt) return null;
  const { state, errorCode, skipCode, revision, counts } = attempt;
  return [
    STATE[state].label,
    errorCode ?? skipCode,
    revision && `revision ${revision}`,
    counts && formatCounts(counts),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function Evidence({ run }: { run: RunDetailsFragment }): ReactNode {
  const { policy, incident, attempts } = run;
  const used = attempts.filter(isWork);
  const atLeast = { ...policy.atLeast, ...run.atLeast };
  return (
    <Card title="Evidence">
      <DescriptionList
        items={{
          // Until there is an attempt, the run's revision is only the one that is expected.
          Revision: used.length > 0 ? (code(run.revision) ?? 'Not stated') : 'No work reported',
          'Pinned revision': code(run.pinnedRevision),
          'Job’s revision':
            (used.length === 0 || policy.revision !== run.revision) && code(policy.revision),
          Snapshot: code(run.snapshot) ?? 'None',
          Counts: run.counts ? formatCounts(run.counts) : 'None',
          'At least': Object.keys(atLeast).length > 0 && formatCounts(atLeast),
          'Error code': code(run.errorCode),
          'Skip code': code(run.skipCode),
          Attempts: used.length,
          Fallback: describeFallback(run),
          'Left to another replica': unlessZero(
            attempts.filter(({ elsewhere }) => elsewhere).length,
          ),
          'Cancelled starts': unlessZero(attempts.filter(({ cancelled }) => cancelled).length),
          'Refused starts': unlessZero(run.refusedStarts),
          Deadline: <Time at={run.deadline} />,
          Upstream:
            run.upstream.length > 0 &&
            run.upstream.map((each) => (
              <div key={each.runId}>
                <UpstreamRun run={each} />
              </div>
            )),
          'Job version': String(policy.version),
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
