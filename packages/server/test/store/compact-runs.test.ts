import { nodesOf } from '@runledger/test-support/api-helpers';
import { describeOnBothDatabases } from '@runledger/test-support/databases';
import { idOf } from '@runledger/test-support/rollout';
import { at, describeLedger, openTestLedger } from '@runledger/test-support/test-ledger';
import {
  EVERY_MS,
  FIRST_WINDOW,
  releasedHistorySql,
} from '../../../../bench/released-history-sql.ts';
import { Store } from '../../src/store/store.ts';
import { attempts } from '../../src/store/tables/index.ts';
import { restoreRelease } from '../helpers/released-database.ts';
import { rollUpAll } from '../helpers/retention.ts';

const UUID = '00c0ffee-0000-4abc-8def-0123456789ab';
const KEYS = [
  UUID,
  UUID.toUpperCase(),
  `é-${UUID}`,
  `${UUID}-after`,
  UUID.replaceAll('-', ''),
  'short-🔑1',
  'seventeen-letters',
];

describeLedger('the compact form of rows', (open) => {
  test('an attempt is found by its key, whatever the key looks like', async () => {
    const ledger = await open();
    await ledger.define({ name: 'sweep', grace: '1h' });
    for (const key of KEYS)
      await ledger.fail({ job: 'sweep', window: at('11:59') }, { attemptKey: key });

    const { db } = ledger.internals();
    const found = await Promise.all(KEYS.map((key) => db.get(attempts, { job: 'sweep', key })));
    expect(found).toMatchObject(KEYS.map((key, index) => ({ key, number: index + 1 })));
  });

  test('the runs of a window are listed by id, whichever name was stored first', async () => {
    const ledger = await open();
    const window = at('11:59:00.007');
    for (const job of ['b', 'a', 'a-b']) {
      await ledger.define({ name: job, grace: '1h', cohorts: ['b', 'a', 'a.b'] });
      for (const cohort of ['b', 'a', 'a.b']) await ledger.complete({ job, cohort, window });
    }
    const ids = [];
    for (let after = null, more = true; more;) {
      const { runs } = await ledger.gql(
        `query ($after: String) { runs(first: 2, after: $after) {
          edges { node { id } } pageInfo { hasNextPage endCursor } } }`,
        { after },
      );
      ids.push(...nodesOf(runs).map(({ id }: any) => id));
      ({ endCursor: after, hasNextPage: more } = runs.pageInfo);
    }
    expect(new Set(ids).size).toBe(9);
    expect(ids).toEqual(ids.toSorted());
    expect(ids[0]).toBe(`a-b/a.b/${window}`);
  });

  test('a name that a failed transaction added is added again', async () => {
    const ledger = await open();
    const emit = (fails: boolean) =>
      ledger.internals().write(async (tx) => {
        tx.emit({ type: 'OUTAGE_RECORDED', actor: 'newcomer' });
        await tx.sql('select 1');
        if (fails) throw new Error('It failed.');
      });
    await expect(emit(true)).rejects.toThrow('It failed.');
    await emit(false);
    const { events } = await ledger.gql(
      '{ events(filter: { types: [OUTAGE_RECORDED] }) { edges { node { actor } } } }',
    );
    expect(nodesOf(events)).toEqual([{ actor: 'newcomer' }]);
  });
});

describeOnBothDatabases('the migration to the compact form', (empty) => {
  test('it stores each key as a report does, and says how far it has got', async () => {
    const rows = KEYS.map(
      (key, index) =>
        `('${idOf('12:25')}', ${index + 1}, 'rewards', '${key}', true, 'FAILED', 0, 1, 0)`,
    );
    const database = await restoreRelease(
      await empty(),
      '0.1.0',
      `insert into attempts (run_id, number, job, attempt_key, guarded, state, recorded_at, lease, renewals)
       values ${rows.join()}`,
    );
    const progress: object[] = [];
    const store = await Store.open({
      ...{ database, onBegin: () => Promise.resolve(), onWarning: console.warn },
      onMigrationProgress: (each) => progress.push(each),
    });
    const found = await Promise.all(
      KEYS.map((key) => store.db.get(attempts, { job: 'rewards', key })),
    );
    const [{ count }] = await store.db.sql<any>('select count(*) as count from runs');
    await store.close();

    expect(found).toMatchObject(KEYS.map((key) => ({ key, runId: idOf('12:25') })));
    expect(progress[0]).toEqual({ step: 'started' });
    expect(progress.at(-1)).toEqual({ step: expect.stringMatching(/^finished in \d+\.\d s$/) });
    expect(progress).toContainEqual({
      step: 'copying runs',
      done: Number(count),
      total: Number(count),
    });
  });

  test('rollups that had stopped within a window count each of its runs once', async () => {
    const database = await empty();
    const history = releasedHistorySql('file' in database ? 'sqlite' : 'postgres', {
      cohorts: 5,
      windows: 2,
    });
    // The release passed the runs of a window in descending order of id.
    const passedTwo = `delete from tallies;
      update runs set set_aside = false;
      update head set tallied_to = ${FIRST_WINDOW},
        next_to_tally = 'rewards/cohort-2/${new Date(FIRST_WINDOW).toISOString()}';
      insert into tallies values ('rewards', '', 86400000, ${FIRST_WINDOW}, '4f2a9c1', 2, 0, 0, 0, 0, 0, 0, 0)`;
    await restoreRelease(database, '0.1.0', [...history, passedTwo].join(';'));
    const ledger = await openTestLedger(database, { now: Date.parse(at('12:26:10')) });
    await rollUpAll(ledger);

    const [day] = await ledger
      .internals()
      .db.sql<any>(
        `select on_time from tallies where cohort = '' and span = 86400000 and starts_at < ${FIRST_WINDOW + EVERY_MS}`,
      );
    expect(Number(day.on_time)).toBe(10);
  });
});
