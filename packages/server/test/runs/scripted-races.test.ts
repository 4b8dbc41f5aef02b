import { newAttemptKey } from '@runledger/test-support/api-client';
import { codeOf } from '@runledger/test-support/api-helpers';
import { afterTest, describeOnPostgres, emptyPostgres } from '@runledger/test-support/databases';
import {
  defineRewards,
  idOf,
  keyOf,
  proposedDecisionFor,
  signalOf,
} from '@runledger/test-support/rollout';
import { at, openTestLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import pg from 'pg';
import { breakJob, lease, register } from '../helpers/alerts.ts';

type Request = (server: TestLedger) => Promise<any>;

/** A wait for a row names no database, so the waiting session's other locks must. */
const WAITING = `select distinct pid from pg_locks where not granted and pid in (
  select pid from pg_locks join pg_database on oid = database where datname = current_database())`;

async function openTwoServers(cohorts: string[]) {
  const database = await emptyPostgres();
  const one = await openTestLedger(database);
  const two = await openTestLedger(database, one.clock);
  const lockHolder = new pg.Client(database.url);
  await lockHolder.connect();
  afterTest(() => lockHolder.end());
  await defineRewards(one, { cohorts, onWidespread: 'ROLLBACK' });
  await one.advanceTo('12:00');

  /**
   * Blocks the first request on one server just before its last write, after it has read its rows.
   * It commits once the second has reached the database through the other server.
   */
  async function race(first: Request, second: Request) {
    await lockHolder.query('begin; lock table events, deliveries in exclusive mode');
    const answers: Promise<any>[] = [];
    for (const request of [() => first(one), () => second(two)]) {
      answers.push(request());
      while ((await lockHolder.query(WAITING)).rowCount! < answers.length);
    }
    await lockHolder.query('rollback');
    return Promise.all(answers);
  }
  return { ledger: two, race };
}

const start = (cohort: string) => async (server: TestLedger) =>
  (await server.start(keyOf('12:00', cohort))).status;

describeOnPostgres('two servers that race', () => {
  test('start guarded work once, and not after a success or a rollback', async () => {
    const { race } = await openTwoServers(['twice', 'done', 'halted']);
    expect(await race(start('twice'), start('twice'))).toEqual(['STARTED', 'HELD']);
    expect(await race((it) => it.complete(keyOf('12:00', 'done')), start('done'))).toMatchObject([
      { state: 'SUCCEEDED' },
      'ALREADY_SUCCEEDED',
    ]);
    expect(await race((it) => it.rollBack('loot', 'halted'), start('halted'))).toMatchObject([
      { signal: 'ROLLBACK' },
      'HALTED',
    ]);
  });

  test('keep one run, one attempt and one version of what is sent to both', async () => {
    const { ledger, race } = await openTwoServers(['a']);
    const define: Request = (it) => it.define({ name: 'backup', grace: '1h' });
    expect(await race(define, define)).toMatchObject([{ version: 1 }, { version: 1 }]);

    const [run, attemptKey] = [{ job: 'backup', window: at('12:00') }, newAttemptKey()];
    const complete: Request = (it) => it.complete(run, { attemptKey });
    const [first, repeat] = await race(complete, complete);
    expect(repeat).toEqual(first);
    expect(await ledger.runs({ job: 'backup' })).toMatchObject([{ attempts: [{ number: 1 }] }]);

    const pin = (snapshot: string) => (it: TestLedger) =>
      codeOf(it.expect(keyOf('12:00'), { snapshot }));
    expect(await race(pin('monday'), pin('tuesday'))).toEqual(['OK', 'CONFLICT']);
  });

  test('decide a breach once, and never on evidence or a rollout that has just changed', async () => {
    const { ledger, race } = await openTwoServers(['twice', 'done', 'late', 'resumed']);
    await ledger.freeze('loot', 'resumed');
    await ledger.advanceTo('12:02');
    const decide = async (cohort: string): Promise<Request> => {
      const proposal = await proposedDecisionFor(ledger, idOf('12:00', cohort));
      return async (it) => (await it.record(proposal))[0];
    };
    const complete = (cohort: string) => async (it: TestLedger) =>
      (await it.complete(keyOf('12:00', cohort))).health;
    const resume: Request = async (it) => (await it.resume('loot', 'resumed')).signal;

    const twice = await decide('twice');
    expect(await race(twice, twice)).toEqual(['RECORDED', 'DUPLICATE']);
    expect(await race(complete('done'), await decide('done'))).toEqual(['ON_TIME', 'NOT_DUE']);
    expect(await race(await decide('late'), complete('late'))).toEqual(['RECORDED', 'ON_TIME']);
    expect(await race(resume, await decide('resumed'))).toEqual(['WAIT', 'RECORDED']);

    const rollbacks = await ledger.events({ types: ['COHORT_ROLLED_BACK'] });
    expect(rollbacks.map(({ cohort }) => cohort)).toEqual(['twice', 'late']);
    expect(await signalOf(ledger, 'done')).toBe('ADVANCE');
  });

  test('lease a notification to one watchdog', async () => {
    const { ledger, race } = await openTwoServers(['a']);
    await register(ledger, { name: 'chat' });
    await breakJob(ledger, 'backup');
    await ledger.advanceBy('5s');
    const take: Request = async (it) => (await lease(it, 'chat')).length;
    expect(await race(take, take)).toEqual([1, 0]);
  });
});
