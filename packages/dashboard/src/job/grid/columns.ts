import type { GridWindowFragment } from '../../generated/graphql.ts';
import { iso } from '../../text/time.ts';

export interface Column extends GridWindowFragment {
  /** It is the first window under its version. */
  readonly newPolicy: boolean;
  readonly outage: boolean;
}

export interface Stretch {
  readonly job: string;
  /** Oldest first, and never empty. */
  readonly columns: readonly Column[];
  readonly from: string;
  readonly to: string;
}

/** The part of a job's history that the grid shows. It takes the windows newest first. */
export function stretchOf(
  job: string,
  windows: readonly GridWindowFragment[],
  outages: readonly { startedAt: string; endedAt: string }[],
): Stretch | null {
  const [newest, oldest] = [windows[0], windows.at(-1)];
  if (!newest || !oldest) return null;
  const columns = windows.map((window, index) => ({
    ...window,
    newPolicy: window.policyVersion !== (windows[index + 1] ?? window).policyVersion,
    outage: outages.some(
      ({ startedAt, endedAt }) => startedAt <= window.deadline && endedAt >= window.at,
    ),
  }));
  return { job, columns: columns.reverse(), from: oldest.at, to: iso(Date.parse(newest.at) + 1) };
}
