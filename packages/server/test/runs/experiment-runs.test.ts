import { nodesOf } from '@runledger/test-support/api-helpers';
import { defineRewards } from '@runledger/test-support/rollout';
import { describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';

/** Reads every page, three runs at a time. */
async function ids(client: Pick<TestLedger, 'gql'>, filter: object, oldestFirst: boolean) {
  const found: string[] = [];
  for (let after = null, more = true; more;) {
    const { runs }: any = await client.gql(
      `query ($filter: RunFilter, $oldestFirst: Boolean, $after: String) {
        runs(filter: $filter, oldestFirst: $oldestFirst, first: 3, after: $after) {
          edges { node { id } } pageInfo { hasNextPage endCursor } } }`,
      { filter, oldestFirst, after },
    );
    found.push(...nodesOf(runs).map(({ id }: any) => id));
    ({ endCursor: after, hasNextPage: more } = runs.pageInfo);
  }
  return found;
}

describeLedger("an experiment's runs", (open) => {
  test('are those of each job while it was in the experiment, in order and within scope', async () => {
    const ledger = await open();
    await defineRewards(ledger, { cohorts: ['a', 'é'] });
    await defineRewards(ledger, { name: 'rewards-2', schedule: { every: '10m' } });
    await defineRewards(ledger, { name: 'other', experiment: 'other' });
    for (const [time, experiment] of [
      ['12:06', null],
      ['12:16', 'loot'],
    ] as const) {
      await ledger.advanceTo(time);
      await ledger.define({ name: 'rewards', experiment, reason: 'Moved.' });
    }
    await ledger.advanceTo('12:21');
    await ledger.gql('mutation { removeJob(name: "rewards-2", reason: "Over.") { name } }');

    const filter = { experiment: 'loot' };
    const expected = (await ids(ledger, {}, true)).filter((id) =>
      /^rewards-2\/|^rewards\/.*T12:(0|2)/.test(id),
    );
    expect(expected).toHaveLength(9);
    expect(await ids(ledger, filter, true)).toEqual(expected);
    expect(await ids(ledger, filter, false)).toEqual(expected.toReversed());
    expect(await ids(await ledger.withKey('READER', ['rewards-*', 'other']), filter, true)).toEqual(
      expected.filter((id) => id.startsWith('rewards-2')),
    );
    expect(await ids(ledger, { ...filter, job: 'other' }, true)).toEqual([]);
  });
});
