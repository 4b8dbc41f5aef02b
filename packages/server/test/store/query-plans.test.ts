import { migratedSqlite } from '@runledger/test-support/migrated-databases';
import { defineRewards, idOf } from '@runledger/test-support/rollout';
import { statementsDuring } from '@runledger/test-support/store-probes';
import { openTestLedger } from '@runledger/test-support/test-ledger';
import { OPEN } from '../../src/store/queries/shared/conditions.ts';
import { OF_JOB, ofRuns } from '../../src/store/queries/shared/keys.ts';

async function planOf(query: string, jobs?: string[]) {
  const ledger = await openTestLedger(await migratedSqlite());
  await defineRewards(ledger, { cohorts: ['a', 'b'] });
  await ledger.advanceTo('12:07');
  const watchdog = await ledger.withKey('WATCHDOG', jobs);

  const steps: string[] = [];
  for (const { sql, bindings } of await statementsDuring(ledger, () => watchdog.gql(query))) {
    const plan = await ledger.internals().db.sql<any>(`explain query plan ${sql}`, bindings);
    steps.push(...plan.map(({ detail }) => detail));
  }
  return steps;
}

const readsOfRuns = (steps: string[]) => steps.filter((step) => /^(SCAN|SEARCH) runs\b/.test(step));

describe('query plans on SQLite', () => {
  test.each([{ jobs: undefined }, { jobs: ['rewards'] }, { jobs: ['re*', 'mail'] }])(
    'due runs are found among the open runs alone, for a key limited to $jobs',
    async ({ jobs }) => {
      const steps = await planOf('{ dueRuns { runs { id } } }', jobs);
      expect(readsOfRuns(steps).length).toBeGreaterThanOrEqual(2);
      for (const step of readsOfRuns(steps)) expect(step).toMatch(/^SEARCH .* INDEX open_runs_by_/);
    },
  );

  test("a job's open runs are found without reading its history", async () => {
    const ledger = await openTestLedger(await migratedSqlite());
    const plan = await ledger
      .internals()
      .db.sql<any>(`explain query plan select * from runs where ${OF_JOB} and ${OPEN}`, [
        'rewards',
      ]);
    expect(plan[0].detail).toContain('open_runs_by_cohort (job_id=?)');
  });

  test.each(['events', 'attempts', 'decisions', 'holds', 'affected_cohorts', 'run_checks'])(
    'the %s of some runs are found by the whole key',
    async (table) => {
      const ledger = await openTestLedger(await migratedSqlite());
      const [where, ...params] = ofRuns([idOf('12:00', 'a'), idOf('12:00', 'b')]);
      const sql = `explain query plan select * from ${table} where ${where}`;
      const plan = await ledger.internals().db.sql<any>(sql, params);
      expect(plan[0].detail).toContain('(window_at=? AND job_id=? AND cohort_id=?)');
    },
  );

  test('uncertain runs are found without reading the others', async () => {
    const steps = await planOf('{ runs(filter: { state: [UNCERTAIN] }) { edges { cursor } } }');
    expect(readsOfRuns(steps)).toEqual([expect.stringContaining('INDEX uncertain_runs')]);
  });

  test("the gate scans no table, and reads only its cohort's open runs and its newest", async () => {
    const steps = await planOf('{ gate(experiment: "loot", cohort: "a") { signal } }');
    // `m` is the subquery of the selected members.
    expect(steps.filter((step) => /^SCAN (?!wanted |m$)/.test(step))).toEqual([]);
    const openRuns = 'open_runs_by_cohort (job_id=? AND cohort_id=?';
    const newest = 'runs_by_cohort (job_id=? AND cohort_id=?)';
    const oneRun = 'PRIMARY KEY (window_at=? AND job_id=? AND cohort_id=?)';
    expect(readsOfRuns(steps)).toEqual(
      [
        `${openRuns})`,
        newest,
        ...['>', '<', '>', '>'].map((side) => `${openRuns} AND deadline${side}?)`),
        ...[oneRun, oneRun],
        // Its newest work and, if it has had none, its newest skip.
        ...[newest, newest],
      ].map((step) => expect.stringContaining(step)),
    );
  });
});
