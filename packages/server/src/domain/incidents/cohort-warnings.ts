// How warnings join and leave an incident. They are kept beside the state of a cohort's work, so
// that neither hides the other.
import { namedOpening } from '../planning/window.ts';
import type { Run } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';
import {
  type AffectedCohort,
  nextRelapseNotice,
  withCurrentParts,
  withDerivedStatus,
} from './affected-cohort.ts';
import {
  BATCH_DELAY_MS,
  type Incident,
  type IncidentChange,
  recount,
  releaseFromIncident,
  scheduleReview,
} from './incident.ts';
import type { Warning, WarningKind } from './warning.ts';

export const openWarningsOf = (affected: AffectedCohort): Warning[] =>
  withCurrentParts(affected).warnings.filter(({ ended }) => !ended);

const blankCohort = (incident: Incident, run: Run, now: Instant): AffectedCohort => ({
  ...{ incident: incident.id, cohort: run.cohort, status: 'FAILING', work: null },
  ...runFields(run),
  ...{ afterSuccess: false, finding: null, rule: null, explanation: null, withdrawal: null },
  ...{ errorCode: null, action: 'ALERT', warnings: [], upstream: [] },
  ...{ notedAt: now, relapseNoticeAt: null, releasedAt: null },
});

const runFields = (
  run: Run,
): Pick<AffectedCohort, 'runId' | 'window' | 'deadline' | 'state' | 'revision'> => {
  const { id: runId, window, deadline, state, revision } = run;
  return { runId, window, deadline, state, revision };
};

/** A warning is news unless its cohort already has one of that kind, which it then replaces. */
export function addWarning(
  incident: Incident,
  stored: AffectedCohort | undefined,
  { run, warning }: { readonly run: Run; readonly warning: Warning },
  now: Instant,
): IncidentChange {
  const previous = stored ? withCurrentParts(stored) : blankCohort(incident, run, now);
  const same = previous.warnings.find(({ kind }) => kind === warning.kind);
  // People already know that work which is failing does not start.
  const isKnown = warning.kind === 'SLOW_START' && previous.work === 'FAILING';
  if (isKnown || (same && !same.ended && same.window > warning.window)) {
    return { incident, affected: previous };
  }

  const relapseNoticeAt = same?.ended ? nextRelapseNotice(previous, now) : null;
  const notifyAt = same ? relapseNoticeAt : now;
  const affected = withDerivedStatus({
    ...previous,
    ...(previous.work === null && runFields(run)),
    warnings: [...previous.warnings.filter((each) => each !== same), warning],
    upstream: previous.work === 'FAILING' ? previous.upstream : [],
    notedAt: notifyAt === null ? previous.notedAt : now,
    relapseNoticeAt: relapseNoticeAt ?? previous.relapseNoticeAt,
  });
  const counted = recount(incident, stored, affected);
  if (notifyAt === null) return { incident: counted, affected };

  // As with reported failures, the first is announced at once and later ones are batched.
  const reviewFrom = Math.max(notifyAt, incident.announcedAt === null ? now : now + BATCH_DELAY_MS);
  return { incident: scheduleReview({ ...counted, hasNews: true }, now, reviewFrom), affected };
}

/** What a report for a window shows to be in order. It ends trouble of that window or earlier ones. */
export interface Improvement {
  readonly window: Instant;
  /** Whether the work has succeeded or was skipped. */
  readonly recovered: boolean;
  readonly ends: readonly WarningKind[];
}

/** Undefined if the improvement changes nothing. */
export function applyImprovement(
  incident: Incident,
  stored: AffectedCohort,
  { window, recovered, ends }: Improvement,
  now: Instant,
): IncidentChange | undefined {
  const previous = withCurrentParts(stored);
  const recovers = recovered && previous.work === 'FAILING' && window >= previous.window;
  // Only a clock that was ahead can have left a warning for a window that is still far off.
  const ending = openWarningsOf(previous).filter(
    (each) =>
      ends.includes(each.kind) && (window >= each.window || namedOpening(each.window) > now),
  );
  if (!recovers && ending.length === 0) return undefined;

  const improved = withDerivedStatus({
    ...previous,
    work: recovers ? 'RECOVERED' : previous.work,
    warnings: previous.warnings.map((each) =>
      ending.includes(each) ? { ...each, ended: true } : each,
    ),
  });
  return releaseFromIncident(incident, stored, improved, now);
}
