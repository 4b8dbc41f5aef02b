import { codeOf, numbered } from '@runledger/test-support/api-helpers';
import { defineRewards, idOf, keyOf } from '@runledger/test-support/rollout';
import { enqueue, stallWrites } from '@runledger/test-support/store-probes';
import { at, describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import type { Caller } from '../../src/domain/access/access.ts';
import { outagesByJob } from '../../src/ledger/shared/outages-by-job.ts';
import { nodes } from '../helpers/alerts.ts';

const BATCH =
  'mutation ($reports: [ReportInput!]!) { reportRuns(reports: $reports) { __typename } }';
const OUTAGES = `query ($job: String, $first: Int, $after: String) {
  outages(job: $job, first: $first, after: $after) { edges { cursor node { jobs } } } }`;

const batchFor = (job: string, length: number) => ({
  reports: Array.from({ length }, () => ({
    complete: { run: { job }, attemptKey: 'one-attempt' },
  })),
});

/** Sends requests with a key until one is refused, and lets the server record that. */
async function overload(ledger: TestLedger, jobs: Caller['jobs']) {
  const permits: { release(): unknown }[] = [];
  const key: Caller = { name: 'busy', role: 'WORKER', jobs };
  expect(() => {
    for (;;) permits.push(ledger.internals().admission.admit(key));
  }).toThrow('too many requests from this key');
  expect(
    ledger
      .internals()
      .admission.admit({ ...key, name: 'other' })
      .release(),
  ).toBeGreaterThan(0);
  for (const permit of permits) permit.release();
  await ledger.internals().heartbeat();
}

describeLedger('a key that exceeds its limits', (open) => {
  async function openWithJobs(time: string, ...names: string[]) {
    const ledger = await open();
    for (const name of names) await defineRewards(ledger, { name, experiment: name });
    await ledger.advanceTo(time);
    return ledger;
  }

  test("is refused alone, and shields its own jobs but not another job's dead worker", async () => {
    const ledger = await openWithJobs('12:01:59', 'noisy-busy', 'noisy-dead', 'quiet', 'rewards');
    const noisy = await ledger.withKey('WORKER', ['noisy-*']);
    const quiet = await ledger.withKey('WORKER', ['quiet']);
    for (const key of [noisy, quiet]) await key.gql('{ now }');

    const release = await stallWrites(ledger);
    const send = () => noisy.gql(BATCH, batchFor('noisy-busy', 1000));
    const accepted = [await enqueue(ledger, send), await enqueue(ledger, send)];
    for (let count = 0; count < 22; count++) expect(await codeOf(send())).toBe('UNAVAILABLE');
    expect(await codeOf(noisy.gql('not even parsed'))).toBe('UNAVAILABLE');
    accepted.push(await enqueue(ledger, () => quiet.gql(BATCH, batchFor('quiet', 1000))));
    await Promise.all([release(), ...accepted.map(({ answer }) => answer)]);
    await send();

    await ledger.advanceTo('12:02');
    expect((await ledger.decide()).sort()).toEqual([
      `${idOf('12:00', 'a', 'noisy-dead')} NOT_STARTED FREEZE`,
      `${idOf('12:00')} NOT_STARTED ROLLBACK`,
    ]);
    expect(nodes((await ledger.gql(OUTAGES)).outages)).toEqual([{ jobs: ['noisy-*'] }]);
  });

  test('extends the leases of its own jobs only', async () => {
    const ledger = await openWithJobs('12:00', 'noisy-1', 'rewards');
    for (const job of ['noisy-1', 'rewards']) await ledger.start(keyOf('12:00', 'a', job));
    await ledger.advanceTo('12:00:20');
    await overload(ledger, ['noisy-*']);

    const expiryOf = async (job: string) =>
      (await ledger.run(idOf('12:00', 'a', job))).attempts[0].leaseExpiresAt;
    expect(await expiryOf('noisy-1')).toBe(at('12:00:33'));
    expect(await expiryOf('rewards')).toBe(at('12:00:30'));
  });

  test("counts in the SLO of exactly the jobs that the key's patterns match", async () => {
    const expected = { a_b: 1, a_bc: 1, a_: 0, axb: 0, A_b: 0, mail: 1, mails: 0, é1: 1 };
    const ledger = await openWithJobs('12:01', ...Object.keys(expected));
    await overload(ledger, ['a_b*', 'mail', 'é*']);
    await ledger.advanceTo('12:03');

    const query = `query ($job: String!, $from: DateTime!) {
      slo(job: $job, from: $from) { total { inOutages } } }`;
    for (const [job, inOutages] of Object.entries(expected)) {
      const { slo } = await ledger.gql(query, { job, from: at('11:00') });
      expect({ job, ...slo.total }).toEqual({ job, inOutages });
    }
  });

  test("adds to its jobs' other outages, with which it is joined", async () => {
    const ledger = await openWithJobs('12:00:10');
    await overload(ledger, ['noisy-*']);
    await ledger.restartAt('12:00:20');
    const outagesOf = await outagesByJob(ledger.internals().db, 0);
    const interval = (from: string) => ({
      startedAt: Date.parse(at(from)),
      endedAt: Date.parse(at('12:00:20')),
    });
    expect(outagesOf('noisy-1')).toEqual([interval('12:00:08')]);
    expect(outagesOf('rewards')).toEqual([interval('12:00:10')]);
  });

  test('is listed only for the jobs and keys that it concerns, on pages that skip nothing', async () => {
    const ledger = await openWithJobs('12:00');
    const longest = numbered(100).map((name) => name.padEnd(64, 'x'));
    for (const jobs of [null, ['noisy-*', 'secret'], longest]) await overload(ledger, jobs);
    const listed = async (client: Pick<TestLedger, 'gql'>, job?: string) =>
      new Set(nodes((await client.gql(OUTAGES, { job })).outages).map(({ jobs }: any) => jobs));

    expect(await listed(ledger, 'rewards')).toEqual(new Set([null]));
    expect(await listed(ledger, 'noisy-1')).toEqual(new Set([null, ['noisy-*']]));
    for (const pattern of ['n*', 'noisy-a*', 'noisy-1']) {
      const reader = await ledger.withKey('READER', [pattern]);
      expect(await listed(reader)).toEqual(new Set([null, ['noisy-*']]));
      expect(await codeOf(listed(reader, 'secret'))).toBe('FORBIDDEN');
    }

    const paged = [];
    for (
      let edge;
      ([edge] = (await ledger.gql(OUTAGES, { first: 1, after: edge?.cursor })).outages.edges)[0];
    ) {
      paged.push(edge.node.jobs);
    }
    expect(new Set(paged)).toEqual(new Set([null, ['noisy-*', 'secret'], longest]));
  });
});
