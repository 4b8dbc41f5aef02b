import { parseDuration } from '@runledger/duration';
import type { AttemptDetailsFragment, RunDetailsFragment } from '../generated/graphql.ts';
import { type Appearance, FALLBACK } from '../status/appearance.ts';
import { isUsed } from '../status/attempts.ts';
import { formatCounts } from '../text/numbers.ts';
import { formatDuration, formatMs, msBetween } from '../text/time.ts';
import { STEP, type Step, type StepKind, stepsOf } from './attempt-steps.ts';
import type { TimelineEntry } from './timeline.tsx';

type Attempt = AttemptDetailsFragment;
type Details = NonNullable<TimelineEntry['details']>;

/** If a report took longer than this to arrive, the timeline mentions the delay. */
const REPORT_DELAY_THRESHOLD_MS = 2000;

const nameOf = ({ number, fallback }: Attempt): string =>
  fallback ? `the fallback (attempt ${number})` : `attempt ${number}`;

const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

const LABELS: Record<StepKind, (name: string, actor?: string) => string> = {
  started: (name) => `${capitalise(name)} started`,
  revived: (name) => `${capitalise(name)} was running again`,
  lapsed: (name) => `The lease of ${name} expired`,
  uncertain: (name) => `${capitalise(name)} became uncertain`,
  failed: (name) => `${capitalise(name)} failed`,
  incomplete: (name) => `${capitalise(name)} committed, with counts below the minimum`,
  succeeded: (name) => `${capitalise(name)} succeeded`,
  skipped: (name) => `${capitalise(name)} skipped`,
  elsewhere: () => 'A worker left the work to another replica',
  cancelled: () => 'A start was cancelled before its work began',
  foundCommitted: (name, actor) => `${actor} found that ${name} committed`,
  foundNotCommitted: (name, actor) => `${actor} found that ${name} did not commit`,
};

const getStepAppearance = ({ fallback }: Attempt, kind: StepKind): Appearance =>
  fallback && kind === 'succeeded' ? FALLBACK.SUCCEEDED : STEP[kind];

const isWorkerOutcome = ({ source, kind }: Step): boolean =>
  source === 'WORKER' && kind !== 'started';

/** "Not stated" is shown only if a value was expected, or another attempt stated one. */
function describeInputs({ revision, snapshot }: Attempt, run: RunDetailsFragment): Details {
  const hasRevision = [run.pinnedRevision, run.policy.revision]
    .concat(run.attempts.map((attempt) => attempt.revision))
    .some(Boolean);
  return [
    hasRevision && `revision ${revision ?? 'not stated'}`,
    (snapshot ?? run.snapshot) && `snapshot ${snapshot ?? 'not stated'}`,
  ];
}

function describeStep({ kind, state, errorCode, at }: Step, attempt: Attempt): Details {
  switch (kind) {
    case 'revived':
      return ['its lease was extended'];
    case 'lapsed': {
      const hadEnded = attempt.finishedAt !== null && attempt.finishedAt < at;
      return [errorCode, hadEnded && 'its outcome had not reached the ledger'];
    }
    case 'skipped':
      return [attempt.skipCode];
    case 'elsewhere':
    case 'cancelled':
      return [attempt.skipCode, nameOf(attempt), 'not counted'];
    case 'foundCommitted':
      return [state === 'FAILED' && 'its counts are below the minimum'];
    case 'foundNotCommitted':
      return [];
    default:
      return [errorCode];
  }
}

function describeResult(attempt: Attempt, { deadline, policy }: RunDetailsFragment): Details {
  const { state, finishedAt, duration, counts } = attempt;
  // Neither the deadline nor the minimum duration applies to a fallback.
  const didWork = state === 'SUCCEEDED' && !attempt.fallback;
  const margin = didWork && finishedAt ? msBetween(finishedAt, deadline) : null;
  const minimum = didWork && policy.minDuration;
  return [
    duration && `took ${formatDuration(duration)}`,
    duration &&
      minimum &&
      parseDuration(duration) < parseDuration(minimum) &&
      `under the minimum of ${formatDuration(minimum)}`,
    margin !== null && `${formatMs(margin)} ${margin < 0 ? 'after' : 'before'} the deadline`,
    counts && formatCounts(counts),
  ];
}

/** The step that the attempt's duration and counts belong to. */
function resultStep({ state, finishedAt, resolution }: Attempt, steps: Step[]): Step | undefined {
  const reports = steps.filter((step) => isWorkerOutcome(step) && step.at === finishedAt);
  const standing = reports.findLast((step) => step.state === state);
  const resolved = steps.find(({ source }) => source === 'RESOLUTION');
  return standing ?? (resolution?.committed ? resolved : (reports.at(-1) ?? steps.at(-1)));
}

/** A resolution that gave a finish time adds an entry at that time. */
function buildFoundFinish(attempt: Attempt, run: RunDetailsFragment): TimelineEntry[] {
  const { state, finishedAt, resolution } = attempt;
  if (!resolution || !finishedAt || finishedAt === resolution.at) return [];
  return [
    {
      ...getStepAppearance(attempt, state === 'SUCCEEDED' ? 'succeeded' : 'incomplete'),
      at: finishedAt,
      label: `${capitalise(nameOf(attempt))} committed, according to ${resolution.actor}`,
      details: describeResult(attempt, run),
    },
  ];
}

/** One entry for each step of an attempt's history, each at its own time. */
export function buildAttemptEntries(attempt: Attempt, run: RunDetailsFragment): TimelineEntry[] {
  const { startedAt, recordedAt, resolution } = attempt;
  const history = stepsOf(attempt);
  // The start of an attempt that did no work would look like a retry.
  const steps = isUsed(attempt) || history.length > 2 ? history : history.slice(-1);
  const result = isUsed(attempt) ? resultStep(attempt, steps) : undefined;
  const foundFinish =
    result?.source === 'RESOLUTION' && resolution?.committed ? buildFoundFinish(attempt, run) : [];
  // `recordedAt` is the time of the last report or resolution, so it can date only a sole report.
  const hasOneReport = !resolution && steps.filter(isWorkerOutcome).length === 1;

  const entries = steps.map((step, index): TimelineEntry => {
    const { kind, at, source } = step;
    const isFirst = index === 0 && isUsed(attempt);
    const delay = hasOneReport && isWorkerOutcome(step) ? msBetween(at, recordedAt) : 0;
    return {
      ...getStepAppearance(attempt, kind),
      at,
      label: LABELS[kind](nameOf(attempt), resolution?.actor),
      details: [
        ...describeStep(step, attempt),
        ...(step === result && foundFinish.length === 0 ? describeResult(attempt, run) : []),
        isFirst && !startedAt && 'no start was reported',
        ...(isFirst ? describeInputs(attempt, run) : []),
        delay > REPORT_DELAY_THRESHOLD_MS && `recorded ${formatMs(delay)} later`,
      ],
      reason: source === 'RESOLUTION' ? resolution?.reason : null,
    };
  });
  return [...entries, ...foundFinish];
}
