import { aRun, DEADLINE, shift, WINDOW } from '../test/due-run.ts';
import { evaluate } from './evaluate.ts';

const actionOn = (run: object) => evaluate(aRun(run), DEADLINE)?.action;

describe.each([
  ['SCHEDULED', 'NOT_STARTED'],
  ['RUNNING', 'UNFINISHED'],
  ['UNCERTAIN', 'UNFINISHED'],
  ['FAILED', 'FAILED'],
])('a run that is %s', (state, finding) => {
  it('is not a breach 1 ms before its deadline', () => {
    expect(evaluate(aRun({ state }), shift(DEADLINE, -1))).toBeUndefined();
  });

  it(`gets the finding ${finding} and a rollback exactly at its deadline`, () => {
    expect(evaluate(aRun({ state }), DEADLINE)).toEqual({ finding, action: 'ROLLBACK' });
  });
});

describe('a run that succeeded', () => {
  const later = shift(DEADLINE, 60_000);
  const finishedAt = (offset: number) =>
    aRun({ state: 'SUCCEEDED', finishedAt: shift(DEADLINE, offset) });

  it.each([-1, 0])('%i ms from its deadline is not a breach', (offset) => {
    expect(evaluate(finishedAt(offset), later)).toBeUndefined();
  });

  it('1 ms after its deadline gets the finding FINISHED_LATE', () => {
    expect(evaluate(finishedAt(1), later)).toEqual({
      finding: 'FINISHED_LATE',
      action: 'ROLLBACK',
    });
  });
});

describe('a run that is excused', () => {
  it('is not a breach', () => {
    expect(actionOn({ state: 'SKIPPED', excuse: 'SKIPPED' })).toBeUndefined();
    expect(actionOn({ state: 'FAILED', excuse: 'ROLLED_BACK' })).toBeUndefined();
  });
});

describe('a breach', () => {
  it('only alerts if its window opened before the cohort was resumed', () => {
    expect(actionOn({ circumstances: { resumedAt: shift(WINDOW, 1) } })).toBe('ALERT');
    expect(actionOn({ circumstances: { resumedAt: WINDOW } })).toBe('ROLLBACK');
  });

  it("is decided by its circumstances, its peers and its job's settings", () => {
    const peers = { controlOnTime: false };
    expect(actionOn({ circumstances: { duringOutage: true } })).toBe('FREEZE');
    expect(actionOn({ circumstances: { peers } })).toBe('FREEZE');
    expect(actionOn({ circumstances: { peers }, policy: { onWidespread: 'ALERT' } })).toBe('ALERT');
  });

  it('gets the same action in shadow mode, which the ledger does not enforce', () => {
    expect(actionOn({ policy: { mode: 'SHADOW' } })).toBe('ROLLBACK');
  });
});

test.each([
  [{ standing: 'FAILED', peerOnTime: false }, 'FREEZE'],
  [{ standing: 'FAILED', peerOnTime: true }, 'ROLLBACK'],
  [{ standing: 'FALLBACK', peerOnTime: false }, 'ROLLBACK'],
])('a breach with the upstream run %j gives %s', (upstream, action) => {
  const run = aRun({ circumstances: { upstream: [upstream] } });
  expect(evaluate(run, DEADLINE)?.action).toBe(action);
});
