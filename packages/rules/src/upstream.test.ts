import { isBlocking, neededBy, UPSTREAM_STANDINGS, upstreamStandingOf } from './upstream.ts';

const RUN = {
  ...{ window: 1000, deadline: 2000, state: 'SCHEDULED', excuse: null, fallbackState: null },
  ...{ errorCode: null, startedAt: null, finishedAt: null },
} as const;

it.each([
  [{}, 1500, 'NOT_STARTED'],
  [{ state: 'RUNNING' }, 1500, 'UNFINISHED'],
  [{ state: 'UNCERTAIN' }, 3000, 'UNFINISHED'],
  [{ state: 'FAILED' }, 3000, 'FAILED'],
  [{ state: 'SUCCEEDED', finishedAt: 2000 }, 2000, 'SUCCEEDED'],
  [{ state: 'SUCCEEDED', finishedAt: 2001 }, 3000, 'LATE'],
  [{ state: 'SUCCEEDED', finishedAt: 1501 }, 1500, 'NOT_READY'],
  [{ state: 'SUCCEEDED', finishedAt: 2001, excuse: 'ROLLED_BACK' }, 3000, 'SUCCEEDED'],
  [{ state: 'SKIPPED', excuse: 'SKIPPED' }, 3000, 'SKIPPED'],
  [{ state: 'FAILED', excuse: 'SKIPPED' }, 3000, 'SKIPPED'],
  [{ state: 'SKIPPED', excuse: 'ROLLED_BACK' }, 3000, 'SKIPPED'],
  [{ excuse: 'ROLLED_BACK' }, 3000, 'HALTED'],
  [{ excuse: 'ROLLED_BACK', fallbackState: 'RUNNING' }, 3000, 'HALTED'],
  [{ excuse: 'ROLLED_BACK', fallbackState: 'FAILED' }, 3000, 'HALTED'],
  [{ excuse: 'ROLLED_BACK', fallbackState: 'SUCCEEDED' }, 3000, 'FALLBACK'],
  [{ state: 'FAILED', fallbackState: 'SUCCEEDED' }, 3000, 'FALLBACK'],
  [{ excuse: 'PAUSED' }, 3000, 'NOT_REQUIRED'],
  [{ excuse: 'REMOVED' }, 3000, 'NOT_REQUIRED'],
  [{ state: 'FAILED', excuse: 'SUPERSEDED' }, 3000, 'NOT_REQUIRED'],
] as const)('an upstream run with %j, needed by %d, is %s', (facts, neededAt, standing) => {
  expect(upstreamStandingOf({ ...RUN, ...facts }, neededAt)).toBe(standing);
});

it.each([
  [{}, 2000],
  [{ state: 'FAILED', finishedAt: 1200 }, 1200],
  [{ state: 'FAILED', finishedAt: 2500 }, 2000],
  [{ state: 'UNCERTAIN', errorCode: 'TIMEOUT', finishedAt: 1200 }, 1200],
  [{ state: 'UNCERTAIN', errorCode: 'LEASE_EXPIRED', finishedAt: 1200 }, 2000],
  [{ state: 'SUCCEEDED', finishedAt: 2500 }, 2000],
] as const)('a run with %j needed its upstream by %d', (facts, time) => {
  expect(neededBy({ ...RUN, ...facts })).toBe(time);
});

it('only missing or late work blocks a run, and not if a peer was on time all the same', () => {
  const blocking = (peerOnTime: boolean) =>
    UPSTREAM_STANDINGS.filter((standing) => isBlocking({ standing, peerOnTime }));
  expect(blocking(false).join(' ')).toBe('FAILED HALTED NOT_STARTED UNFINISHED LATE NOT_READY');
  expect(blocking(true)).toEqual([]);
});
