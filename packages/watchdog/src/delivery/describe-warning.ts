// These texts say what was observed of a warning. They do not guess at its cause.
import type { IncidentFragment, WarningKind } from '../generated/graphql.ts';

type AffectedCohort = IncidentFragment['cohorts'][number];
type Warning = AffectedCohort['warnings'][number];

function describeFallback({ state, errorCode }: Warning): string {
  if (state === 'FAILED') return 'ran its fallback, which failed';
  const ending =
    errorCode === 'LEASE_EXPIRED' ? 'did not report an outcome in time' : 'was cut short';
  return `ran its fallback, which ${ending} and may or may not have committed`;
}

const DESCRIPTIONS: Record<WarningKind, (warning: Warning) => string> = {
  SLOW_START: ({ limit }) => `had reported no start ${String(limit)} after its window`,
  TOO_FAST: ({ duration, limit }) =>
    `succeeded in ${String(duration)}, which is less than its minDuration of ${String(limit)}`,
  FALLBACK_FAILED: describeFallback,
  UNKNOWN_UPSTREAM: ({ names }) =>
    `runs after a job that is not defined${names.length > 0 ? ` (${names.join(', ')})` : ''}`,
};

/** The rest of a sentence that begins with the cohort's name. */
export const describeWarning = (warning: Warning): string => DESCRIPTIONS[warning.kind](warning);

/** The warnings that a title mentions. One that has ended counts only if there is nothing else. */
export function headlineWarnings({ warnings, onlyWarnings }: AffectedCohort): Warning[] {
  const open = warnings.filter(({ ended }) => !ended);
  return open.length === 0 && onlyWarnings ? warnings : open;
}

/** A later window can end a warning, which changes nothing about the window that raised it. */
const ENDINGS: Record<WarningKind, string> = {
  SLOW_START: 'no longer waiting for a start',
  TOO_FAST: 'not repeated in the latest run',
  FALLBACK_FAILED:
    'no longer failing, but a success in a later window does not make up for this one',
  UNKNOWN_UPSTREAM: 'every name is known now',
};

export function formatWarningLine({ cohort, status }: AffectedCohort, warning: Warning): string {
  const { window, errorCode, ended } = warning;
  const facts = [
    `window ${window}`,
    errorCode !== null && `error code ${errorCode}`,
    ended && (status === 'REMOVED' ? 'since removed' : ENDINGS[warning.kind]),
  ];
  return `${cohort} ${describeWarning(warning)}: ${facts.filter(Boolean).join(', ')}`;
}

const GROUP_DESCRIPTIONS: Record<WarningKind, string> = {
  SLOW_START: 'had reported no start in time',
  TOO_FAST: 'succeeded in less than minDuration',
  FALLBACK_FAILED: 'ran a fallback that did not succeed',
  UNKNOWN_UPSTREAM: 'ran after a job that is not defined',
};

/** What the listed cohorts have in common, if that is one kind of warning and nothing else. */
export function describeSharedWarning({
  cohorts,
  breachCount,
}: IncidentFragment): string | undefined {
  if (breachCount > 0 || !cohorts.every(({ onlyWarnings }) => onlyWarnings)) return undefined;
  const [kind, other] = new Set(cohorts.flatMap(headlineWarnings).map((each) => each.kind));
  return kind && !other ? GROUP_DESCRIPTIONS[kind] : undefined;
}
