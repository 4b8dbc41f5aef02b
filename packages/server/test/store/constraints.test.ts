import { actionsAt, idOf, keyOf, withRewards } from '@runledger/test-support/rollout';
import { describeLedger } from '@runledger/test-support/test-ledger';
import {
  attempts,
  decisions,
  holds,
  outages,
  jobVersions,
  runs,
} from '../../src/store/tables/index.ts';

/** SQLite names the columns of a unique constraint, and PostgreSQL the constraint. */
const unique = (name: string, columns: string) => new RegExp(`"${name}"|failed: ${columns}`);
const FOREIGN_KEY = /foreign key/i;

describeLedger('the database', (open) => {
  test('it refuses each row that would break a guarantee, and names the constraint', async () => {
    const ledger = await withRewards(open)({ cohorts: ['a', 'done', 'live'], lease: '1h' });
    await ledger.advanceTo('12:00');
    await ledger.complete(keyOf('12:00', 'done'));
    await actionsAt(ledger, '12:02');
    await ledger.resume('loot', 'live');
    await ledger.start(keyOf('12:00', 'live'));

    const { db } = ledger.internals();
    const jobVersion = await db.jobVersion('rewards', 1);
    const run = await db.require(runs, { id: idOf('12:00', 'live') });
    const done = await db.require(runs, { id: idOf('12:00', 'done') });
    const attempt = await db.require(attempts, { runId: run.id });
    const decision = await db.require(decisions, { runId: run.id });
    const hold = await db.require(holds, { cohort: 'a' });
    const nextVersion = { ...jobVersion, version: 2 };
    const otherRun = { ...run, id: idOf('12:00', 'other'), cohort: 'other' };
    const nextAttempt = { ...attempt, number: 2, key: 'other', guarded: false };
    const otherDecision = { ...decision, runId: done.id, seq: 1000 };
    const otherHold = { ...hold, id: 1000, cohort: 'other' };

    const refused: [any, object, string | RegExp][] = [
      [jobVersions, { ...jobVersion, grace: 1 }, 'a_definition_is_immutable'],
      [jobVersions, { ...nextVersion, job: 'unknown' }, FOREIGN_KEY],
      [runs, { ...run, deadline: run.deadline + 1 }, 'an_open_window_keeps_its_deadline'],
      [runs, { ...otherRun, deadline: run.window }, 'a_deadline_follows_its_window'],
      [runs, { ...otherRun, opensAt: run.window + 1 }, 'a_deadline_follows_its_window'],
      [runs, { ...run, state: 'SUCCEEDED' }, 'a_success_has_a_time'],
      [runs, { ...otherRun, state: 'OTHER' }, /not.null constraint/i],
      [runs, { ...done, state: 'FAILED' }, 'a_success_is_final'],
      [runs, { ...done, finishedAt: run.deadline }, 'a_success_is_final'],
      [
        attempts,
        { ...nextAttempt, key: attempt.key },
        unique('one_attempt_for_each_key', 'attempts.job'),
      ],
      [
        attempts,
        { ...nextAttempt, guarded: true },
        unique('one_live_guarded_attempt', 'attempts.window_at'),
      ],
      [attempts, { ...attempt, leaseExpiresAt: null }, 'a_running_attempt_has_a_lease'],
      [attempts, { ...attempt, finishedAt: 0 }, 'an_attempt_ends_after_it_starts'],
      [decisions, { ...decision, action: 'ALERT' }, 'a_decision_is_never_rewritten'],
      [decisions, { ...otherDecision, runId: otherRun.id }, FOREIGN_KEY],
      [holds, { ...otherHold, runId: otherRun.id }, FOREIGN_KEY],
      [decisions, { ...otherDecision, observedAt: run.deadline - 1 }, 'nothing_is_decided_early'],
      [decisions, { ...otherDecision, duringOutage: true }, 'an_outage_causes_no_rollback'],
      [holds, { ...hold, id: 1000 }, 'one_standing_rollback'],
      [
        holds,
        { ...otherHold, job: null, withdrawal: 'ON_TIME' },
        'an_operators_hold_is_never_withdrawn',
      ],
      [decisions, { ...otherDecision, rule: 'CONTROL' }, 'a_control_is_never_rolled_back'],
      [decisions, { ...decision, rule: 'OUTAGE' }, 'a_decision_is_never_rewritten'],
      [holds, { ...hold, cleared: true }, 'only_a_resume_ends_a_rollback'],
    ];
    const outOfRange: [any, object, object][] = [
      [jobVersions, nextVersion, { version: 0, grace: 0, lease: 0, tolerance: -1 }],
      [jobVersions, nextVersion, { mode: 'OTHER', onBreach: 'OTHER' }],
      [attempts, nextAttempt, { number: 0, state: 'SCHEDULED' }],
      [decisions, otherDecision, { finding: 'OTHER', action: 'OTHER' }],
      [holds, otherHold, { signal: 'WAIT' }],
      [
        outages,
        { startedAt: 2, endedAt: 2, cause: 'UNREACHABLE', jobs: null, scope: '*' },
        { endedAt: 1 },
      ],
    ];
    const put = (table: any, row: object) =>
      ledger.internals().write((tx) => {
        tx.put(table, row);
        return Promise.resolve();
      });

    for (const [table, row, reason] of refused)
      await expect(put(table, row)).rejects.toThrow(reason);
    for (const [table, row, values] of outOfRange) {
      for (const [column, value] of Object.entries(values)) {
        await expect(put(table, { ...row, [column]: value })).rejects.toThrow(/check constraint/i);
      }
    }
    for (const [table, row] of new Map(outOfRange.map(([table, row]) => [table, row]))) {
      await put(table, row);
    }
  });
});
