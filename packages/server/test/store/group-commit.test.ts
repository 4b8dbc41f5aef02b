import { jest } from '@jest/globals';
import { afterTest } from '@runledger/test-support/databases';
import { keyOf, withRewards } from '@runledger/test-support/rollout';
import { enqueue, stallWrites, statementsDuring } from '@runledger/test-support/store-probes';
import { describeLedger } from '@runledger/test-support/test-ledger';
import { OUTAGE_THRESHOLD_MS } from '../../src/domain/outages/outage.ts';
import { Refusal } from '../../src/domain/shared/refusal.ts';
import { jobs, outages, silences } from '../../src/store/tables/index.ts';
import { GroupCommit, type Transact } from '../../src/store/unit-of-work/group-commit.ts';
import type { Transaction } from '../../src/store/unit-of-work/transaction.ts';

const nothing = () => Promise.resolve();
const emptyTransaction: any = {
  changes: 0,
  prefetch: nothing,
  runFinalSteps: nothing,
};
const newQueue = (transact: Transact) => new GroupCommit(transact, () => 0);

describe('the write queue', () => {
  test('nobody is answered before the commit, and all are refused if it fails', async () => {
    const log: string[] = [];
    const queue = newQueue(async (work) => {
      const result = await work(emptyTransaction);
      await new Promise(setImmediate);
      log.push('commit');
      if (log.length > 1) throw new Error('The disk is full.');
      return result;
    });
    const submit = () =>
      queue.submit({ apply: () => Promise.resolve() }).then(
        () => log.push('answer'),
        () => log.push('refusal'),
      );

    await Promise.all([submit(), submit()]);
    await Promise.all([submit(), submit()]);
    expect(log).toEqual(['commit', 'answer', 'answer', 'commit', 'refusal', 'refusal']);
  });

  test('writes commit in order, but an urgent one is next after the group under way', async () => {
    const queue = newQueue((work) => work(emptyTransaction));
    const applied: unknown[] = [];
    const submit = (name: unknown, urgent = false): Promise<unknown> =>
      queue.submit({
        urgent,
        apply() {
          if (name === 0) void submit('urgent', true);
          return Promise.resolve(applied.push(name));
        },
      });
    const ordinary = [...Array(5000).keys()];

    await Promise.all(ordinary.map((name) => submit(name)));
    expect(applied.filter((name) => name !== 'urgent')).toEqual(ordinary);
    expect(applied.slice(1, 2000)).toContain('urgent');
  });

  test('slow writes are spread over transactions, so that none is long enough for an outage', async () => {
    let elapsed = 0;
    const clock = jest.spyOn(performance, 'now').mockImplementation(() => elapsed);
    afterTest(() => clock.mockRestore());
    const lengths: number[] = [];
    const queue = newQueue(async (work) => {
      const began = elapsed;
      const result = await work(emptyTransaction);
      lengths.push(elapsed - began);
      return result;
    });
    const submit = () => queue.submit({ apply: () => Promise.resolve((elapsed += 20)) });

    await Promise.all(Array.from({ length: 250 }, submit));
    expect(Math.max(...lengths)).toBeLessThan(OUTAGE_THRESHOLD_MS);
  });

  test('a commit is delayed while that is requested, but never long enough to cause an outage', async () => {
    let elapsed = 0;
    const clock = jest.spyOn(performance, 'now').mockImplementation(() => elapsed);
    afterTest(() => clock.mockRestore());
    const queue = newQueue((work) => work(emptyTransaction));
    const committedAt = queue.submit({ apply: () => Promise.resolve(elapsed) });

    for (; elapsed < OUTAGE_THRESHOLD_MS; elapsed += 10) {
      queue.delayNextCommit();
      await new Promise(setImmediate);
    }
    expect(await committedAt).toBe(500);
  });
});

describeLedger('group commit', (open) => {
  test('a look-up does not take a missing value for the name "null"', async () => {
    const ledger = await withRewards(open)({ experiment: null });
    const found = await ledger.internals().write(async (tx) => {
      tx.put(jobs, await tx.require(jobs, { name: 'rewards' }));
      return tx.all(jobs, { experiment: 'null' });
    });
    expect(found).toEqual([]);
  });

  test('a bad write fails alone and leaves nothing behind, however it fails', async () => {
    const ledger = (await open()).internals();
    const faults: Record<number, (tx: Transaction) => unknown> = {
      2: () => Promise.reject(new Error('A bug.')),
      4: () => Promise.reject(new Refusal('CONFLICT', 'Refused after a write.')),
      5: (tx) =>
        tx.put(outages, { startedAt: 2, endedAt: 1, cause: 'UNREACHABLE', jobs: null, scope: '*' }),
      8: (tx) => tx.sql('select * from nowhere').catch(() => 'swallowed'),
    };
    const results = await Promise.allSettled(
      Array.from({ length: 10 }, (_, index) =>
        ledger.write(async (tx) => {
          tx.put(silences, { startedAt: index, endedAt: index });
          await faults[index]?.(tx);
        }),
      ),
    );

    const good = [0, 1, 3, 6, 7, 9];
    expect(results.flatMap(({ status }, index) => (status === 'fulfilled' ? index : []))).toEqual(
      good,
    );
    const errors = results.flatMap((result) => (result.status === 'rejected' ? result.reason : []));
    expect(errors.map(({ message }) => message)).toEqual([
      'A bug.',
      'Refused after a write.',
      expect.stringMatching(/check constraint/i),
      expect.stringContaining('nowhere'),
    ]);
    const stored = await ledger.db.find(silences, {}, { orderBy: { startedAt: 'asc' } });
    expect(stored.map(({ startedAt }) => startedAt)).toEqual(good);
  });

  test('twenty completions in a group take no more statements than two', async () => {
    const cohorts = Array.from({ length: 23 }, (_, index) => `c${index}`);
    const ledger = await withRewards(open)({ cohorts });
    await ledger.advanceTo('12:00');

    async function writesFor(group: string[]) {
      const release = await stallWrites(ledger);
      const answers: Promise<unknown>[] = [];
      for (const cohort of group) {
        const input = { run: keyOf('12:00', cohort), attemptKey: `attempt-${cohort}` };
        const mutation =
          'mutation ($input: CompleteRunInput!) { completeRun(input: $input) { id } }';
        answers.push((await enqueue(ledger, () => ledger.gql(mutation, { input }))).answer);
      }
      return (await statementsDuring(ledger, () => Promise.all([release(), ...answers]))).length;
    }

    await writesFor(cohorts.slice(0, 1));
    const forTwo = await writesFor(cohorts.slice(1, 3));
    expect(forTwo).toBeGreaterThan(0);
    expect(await writesFor(cohorts.slice(3))).toBe(forTwo);
    expect(await ledger.runs({ health: ['ON_TIME'] })).toHaveLength(23);
  });

  test('prefetching does not send a query twice if it is not a look-up', async () => {
    const ledger = await open();
    const step = (tx: Transaction) => tx.sql('select 1 as probe');
    const sent = await statementsDuring(ledger, () => ledger.internals().write(step, step));
    expect(sent.filter(({ sql }) => sql.includes('probe'))).toHaveLength(1);
  });

  test('a new connection delays the next commit, so that waiting connections are accepted first', async () => {
    const ledger = await open();
    const accepted = jest.spyOn(ledger.internals(), 'delayNextCommit');
    await ledger.gql('{ __typename }');
    expect(accepted).toHaveBeenCalledTimes(1);
  });

  test('each write of a group sees those before it', async () => {
    const ledger = await withRewards(open)();
    await ledger.advanceTo('12:00');
    const release = await stallWrites(ledger);
    const first = await enqueue(ledger, () => ledger.start('rewards'));
    const second = await enqueue(ledger, () => ledger.start('rewards'));
    await enqueue(ledger, () => ledger.rollBack('loot', 'a'));
    const third = await enqueue(ledger, () => ledger.start('rewards'));
    await release();

    const answers = await Promise.all([first.answer, second.answer, third.answer]);
    expect(answers.map(({ status }) => status)).toEqual(['STARTED', 'HELD', 'HALTED']);
  });
});
