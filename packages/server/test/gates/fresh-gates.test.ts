// RUNLEDGER_TEST_SEEDS=100-199 tries other seeds.
import { numbered, revoke } from '@runledger/test-support/api-helpers';
import { describeOnPostgres } from '@runledger/test-support/databases';
import { migratedPostgres } from '@runledger/test-support/migrated-databases';
import { defineRewards, succeedAt } from '@runledger/test-support/rollout';
import { statementsDuring } from '@runledger/test-support/store-probes';
import {
  ADMIN_KEY,
  at,
  describeLedger,
  openTestLedger,
  type TestLedger,
} from '@runledger/test-support/test-ledger';
import { computeExperimentGate } from '../../src/domain/gate.ts';
import { iso } from '../../src/domain/shared/instant.ts';
import { cohortGates, readGate } from '../../src/ledger/gates/read-gate.ts';
import { pause } from '../helpers/alerts.ts';
import { seededRandom, testSeeds } from '../helpers/seeded-random.ts';

const contextOf = (ledger: TestLedger) =>
  ({ ledger: ledger.internals(), caller: { name: 'admin', role: 'ADMIN', jobs: null } }) as const;

/** The distinct answers that the interfaces give for the cohort `a`, the experiment's only one. */
async function answers(ledger: TestLedger, key = ADMIN_KEY) {
  const ask = async (path: string, body = {}): Promise<any> => {
    const response = await fetch(ledger.url() + path, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    return response.json();
  };
  const [graphql, flag, bulk, ...urls] = await Promise.all([
    ask('/graphql', { query: '{ gate(experiment: "loot", cohort: "a") { signal } }' }),
    ask('/ofrep/v1/evaluate/flags/loot/a/may-advance'),
    ask('/ofrep/v1/evaluate/flags'),
    ...['/gate/loot/a', '/gate/loot', '/flagger/confirm/loot/a'].map((path) => ask(path)),
  ]);
  const gates = [graphql.data?.gate, flag.metadata, bulk.flags?.[0].metadata, ...urls];
  return [...new Set(gates.map((gate) => gate?.signal ?? 'refused'))].join();
}

/** Moves the clock and writes nothing. */
function answersAt(ledger: TestLedger, time: string) {
  ledger.clock.now = Date.parse(at(time));
  return answers(ledger);
}

async function advancing(opening: Promise<TestLedger>) {
  const ledger = await opening;
  await defineRewards(ledger);
  await succeedAt(ledger, '12:00');
  expect(await answers(ledger)).toBe('ADVANCE');
  return ledger;
}

describeLedger('a gate that has been read before', (open) => {
  test('changes with the next write', async () => {
    const ledger = await advancing(open());
    await ledger.rollBack('loot', 'a');
    expect(await answers(ledger)).toBe('ROLLBACK');
  });

  test.each([
    ['is written', (ledger: TestLedger) => ledger.advanceTo('12:05')],
    ['is not written', () => Promise.resolve()],
  ])('changes at the deadline of a run that %s', async (_, prepare) => {
    const ledger = await advancing(open());
    await prepare(ledger);
    expect(await answersAt(ledger, '12:06:59.999')).toBe('ADVANCE');
    expect(await answersAt(ledger, '12:07')).toBe('WAIT');
  });

  test('changes when a delayed success of a `within` job is a period and a grace old', async () => {
    const ledger = await open();
    await defineRewards(ledger, { schedule: { within: '5m' } });
    await succeedAt(ledger, '12:00');
    for (const time of ['12:05', '12:10']) await ledger.advanceTo(time);
    const times = { sentAt: at('12:10'), finishedAt: at('12:04') };
    await ledger.complete({ job: 'rewards', cohort: 'a' }, { times });
    expect(await answersAt(ledger, '12:10:59.999')).toBe('ADVANCE');
    expect(await answersAt(ledger, '12:11')).toBe('WAIT');
  });

  test('changes when a planned pause begins and ends', async () => {
    const ledger = await advancing(open());
    await pause(ledger, 'rewards', { from: at('12:03'), until: at('12:04') });
    expect(await answersAt(ledger, '12:02:59.999')).toBe('ADVANCE');
    expect(await answersAt(ledger, '12:03')).toBe('WAIT');
    expect(await answersAt(ledger, '12:04')).toBe('ADVANCE');
  });

  test('changes when the clock steps back, and when it has caught up', async () => {
    const ledger = await advancing(open());
    expect(await answersAt(ledger, '11:50')).toBe('WAIT');
    expect(await answersAt(ledger, '12:00')).toBe('ADVANCE');
  });

  test('is not taken from a computation that began before the last write', async () => {
    const ledger = await advancing(open());
    const { readCache } = ledger.internals();
    const finishes: (() => void)[] = [];
    let version = 'old';
    const query = {
      name: 'slow',
      sizeOf: () => 0,
      compute: (_: unknown, items: readonly string[]) => {
        const result = items.map(() => version);
        return version === 'new'
          ? Promise.resolve(result)
          : new Promise<string[]>((resolve) => finishes.push(() => resolve(result)));
      },
    };
    const before = readCache.read(query);
    while (finishes.length === 0) await answers(ledger);
    await ledger.freeze('loot', 'a');
    version = 'new';
    const after = readCache.read(query);
    expect(await answers(ledger)).toBe('FREEZE');
    finishes[0]!();
    expect([await before, await after, await readCache.read(query)]).toEqual(['old', 'new', 'new']);
  });

  test('costs no statement but the version check, however many ask', async () => {
    const ledger = await open();
    const cohorts = numbered(50);
    await defineRewards(ledger, { cohorts });
    const count = async (some: string[]) => {
      const read = (cohort: string) => readGate(contextOf(ledger), { experiment: 'loot', cohort });
      return (await statementsDuring(ledger, () => Promise.all(some.map(read)))).length;
    };
    const forOne = await count(cohorts.slice(0, 1));
    expect(await count(cohorts)).toBe(forOne);
    await ledger.internals().heartbeat();
    expect(await count(cohorts)).toBe(ledger.internals().isShared ? 1 : 0);
  });

  test('is dropped when the cache is full', async () => {
    const { readCache } = (await open()).internals();
    const computed: string[] = [];
    const query = {
      name: 'large',
      sizeOf: () => 10 * 2 ** 20,
      compute: (_: unknown, items: readonly string[]) => {
        computed.push(...items);
        return Promise.resolve(items);
      },
    };
    for (const item of 'abacab') await readCache.read(query, item);
    expect(computed.join('')).toBe('abcb');
  });

  test.each(testSeeds('1'))(
    'equals a new computation in a random history (seed %i)',
    async (seed) => {
      const { below, pick } = seededRandom(seed);
      const ledger = await open();
      const cohorts = ['a', 'b'];
      const shared = { cohorts, onBreach: 'ALERT' };
      await defineRewards(ledger, {
        ...shared,
        experiment: 'fixed',
        name: 'fixed',
        advanceAfter: 2,
      });
      const schedule = { within: '4m' };
      await defineRewards(ledger, { ...shared, experiment: 'within', name: 'within', schedule });
      const inMinutes = (minutes: number) => iso(ledger.clock.now + minutes * 60_000);
      const signals = new Set<string>();

      for (let step = 0; step < 12; step++) {
        await ledger.advanceBy('30s');
        await ledger.decide();
        for (const job of ['fixed', 'within']) {
          const run = { job, cohort: pick(cohorts) };
          const times = { sentAt: inMinutes(0), finishedAt: inMinutes(-below(8)) };
          await pick<() => Promise<unknown>>([
            () => Promise.all(cohorts.map((cohort) => ledger.complete({ job, cohort }))),
            () => ledger.complete(run),
            () => ledger.complete(run, { times }),
            () => ledger.fail(run),
            () => pause(ledger, job, { from: inMinutes(1), until: inMinutes(1.5) }),
          ])();
        }
        for (let tick = below(8); tick >= 0; tick--, ledger.clock.now += 30_000) {
          for (const experiment of ['fixed', 'within']) {
            const context = contextOf(ledger);
            const gates = await cohortGates(context, experiment, cohorts);
            const cached = [...cohorts, null].map((cohort) =>
              readGate(context, { experiment, cohort }),
            );
            expect(await Promise.all(cached)).toEqual([
              ...gates.values(),
              computeExperimentGate(gates, 'control'),
            ]);
            for (const { signal } of gates.values()) signals.add(signal);
          }
        }
      }
      expect([...signals].sort()).toEqual(['ADVANCE', 'WAIT']);
    },
    60_000,
  );
});

describeOnPostgres('a gate that has been read before, on two servers', () => {
  async function twoServers() {
    const one = await advancing(openTestLedger(await migratedPostgres()));
    return [one, await openTestLedger(one.database, one.clock)] as const;
  }

  test('changes with the next write on the other server', async () => {
    const [one, other] = await twoServers();
    await other.rollBack('loot', 'a');
    expect(await answers(one)).toBe('ROLLBACK');
  });

  test('is refused to a key that the other server has revoked', async () => {
    const [one, other] = await twoServers();
    const { key, id } = await one.withKey('READER');
    expect(await answers(one, key)).toBe('ADVANCE');
    await revoke(other, id);
    expect(await answers(one, key)).toBe('refused,FREEZE');
  });
});
