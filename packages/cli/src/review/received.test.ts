import { receivedIn } from './received.ts';

const work = (state: string, fields = {}): any => ({
  ...{ state, committed: state === 'SUCCEEDED', revision: 'new', counts: { sent: 2 } },
  ...{ fallback: false, elsewhere: false, cancelled: false, ...fields },
});
const fallback = (state: string) =>
  work(state, { fallback: true, revision: 'old', counts: { sent: 1 } });

test.each([
  ['WORK null new', [work('FAILED', { revision: 'broken' }), work('SUCCEEDED')]],
  ['WORK INCOMPLETE new', [work('FAILED', { committed: true })]],
  ['WORK COMMITTED_MORE_THAN_ONCE new', [work('SUCCEEDED'), work('SUCCEEDED')]],
  ['FALLBACK null old', [work('FAILED'), fallback('SUCCEEDED')]],
  ['FALLBACK WORK_UNCERTAIN old', [fallback('SUCCEEDED'), work('UNCERTAIN')]],
  ['BOTH COMMITTED_MORE_THAN_ONCE old', [fallback('SUCCEEDED'), work('SUCCEEDED')]],
  ['UNKNOWN WORK_UNCERTAIN new', [work('UNCERTAIN'), work('FAILED')]],
  ['UNKNOWN FALLBACK_RUNNING old', [work('FAILED'), fallback('RUNNING')]],
  ['NOTHING FALLBACK_FAILED null', [work('FAILED'), fallback('FAILED')]],
  ['NOTHING WORK_SKIPPED null', [work('SKIPPED')]],
  ['NOTHING NOT_STARTED null', [work('SKIPPED', { elsewhere: true })]],
])('gives %s', (expected, attempts) => {
  const found = receivedIn({ health: 'OVERDUE', excuse: null, attempts });
  expect([found.received, found.receivedReason, found.receivedRevision].map(String).join(' ')).toBe(
    expected,
  );
});

test.each([
  ['EXCUSED', 'ROLLED_BACK', 'ROLLED_BACK'],
  ['EXCUSED', 'PAUSED', 'PAUSED'],
  ['PENDING', null, 'PENDING'],
] as const)('a run with no attempt that is %s, %s got nothing: %s', (health, excuse, reason) => {
  expect(receivedIn({ health, excuse, attempts: [] })).toEqual({
    ...{ received: 'NOTHING', receivedReason: reason },
    ...{ receivedRevision: null, receivedCounts: null },
  });
});
