import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ResumeButton } from '../actions/resume-button.tsx';
import { useQuery } from '../api/use-query.ts';
import { IncidentHoldsDocument } from '../generated/graphql.ts';
import { formatNumber } from '../text/numbers.ts';
import { heldCohortsPath } from '../text/paths.ts';

/** Counts the incident's cohorts that are held now, and offers to resume them. */
export function ResumeIncident({ experiment, id }: { experiment: string; id: string }): ReactNode {
  const held = useQuery(IncidentHoldsDocument, { experiment, id }).data?.experiment?.held;
  if (!held?.count) return null;
  return (
    <>
      <Link className="detail" href={heldCohortsPath(experiment)}>
        {formatNumber(held.count)} held
        {held.onTrial > 0 && `, ${formatNumber(held.onTrial)} on trial`}
      </Link>
      <ResumeButton experiment={experiment} incident={id} />
    </>
  );
}
