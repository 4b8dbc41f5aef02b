import type { DueRun } from '../src/evaluate.ts';

export const WINDOW = '2026-06-01T02:00:00.000Z';
export const DEADLINE = '2026-06-01T02:07:00.000Z';

export const shift = (instant: string, milliseconds: number) =>
  new Date(Date.parse(instant) + milliseconds).toISOString();

/**
 * Builds a due run. By default it belongs to an experiment, never started, and leads to a ROLLBACK.
 */
export const aRun = ({ policy, circumstances, ...run }: any = {}): DueRun => ({
  id: `match/treatment/${WINDOW}`,
  version: 1,
  window: WINDOW,
  deadline: DEADLINE,
  state: 'SCHEDULED',
  errorCode: null,
  startedAt: null,
  finishedAt: null,
  excuse: null,
  ...run,
  policy: {
    experiment: 'skill',
    mode: 'ENFORCE',
    onBreach: 'ROLLBACK',
    onWidespread: 'FREEZE',
    tolerance: 0,
    ...policy,
  },
  circumstances: {
    removed: false,
    duringOutage: false,
    resumedAt: null,
    earlierBreaches: 0,
    beforeDefinition: false,
    isControl: false,
    upstream: [],
    peers: null,
    ...circumstances,
  },
});
