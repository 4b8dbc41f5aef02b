import { actionsAt, defineRewards, idOf, keyOf, succeedAt } from '@runledger/test-support/rollout';
import { at, describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { deliveries, drain, incidents, lease, nodes, report, withChat } from '../helpers/alerts.ts';
import { resumeCohorts } from '../helpers/resume.ts';

const routes = [{ types: ['cohort.rolled_back', 'cohort.resumed'] }];

const lastChange = async (client: Pick<TestLedger, 'gql'>) =>
  nodes(
    (
      await client.gql(`{ deliveries(first: 1) { edges { node { notification {
        cohort { ending runId incidentId } } } } } }`)
    ).deliveries,
  )[0].notification.cohort;

describeLedger("a cohort's messages", (open) => {
  async function afterMiss(changes?: object) {
    const ledger = await withChat(open(), { routes });
    await defineRewards(ledger, { startsAt: at('12:05'), ...changes });
    await actionsAt(ledger, '12:07');
    return ledger;
  }

  it.each([
    ['RESUMED', {}, (ledger) => ledger.resume('loot', 'a')],
    ['CLEARED', { control: 'a' }, (ledger) => succeedAt(ledger, '12:10')],
    [
      'WITHDRAWN',
      {},
      (ledger) =>
        ledger.complete(keyOf('12:05'), {
          times: { sentAt: at('12:07'), finishedAt: at('12:06') },
        }),
    ],
    [
      'TRIAL_PASSED',
      {},
      async (ledger) => {
        await resumeCohorts(ledger, { all: true, trial: true });
        await succeedAt(ledger, '12:10');
      },
    ],
  ])('say that a hold ended as %s, and name its run and incident', async (ending, changes, end) => {
    const ledger = await afterMiss(changes);
    await end(ledger);
    const [{ id }] = await incidents(ledger);
    expect(await lastChange(ledger)).toEqual({ ending, runId: idOf('12:05'), incidentId: id });
  });

  it('do not retry a rollback after the cohort was resumed', async () => {
    const ledger = await afterMiss();
    const [rollback] = await lease(ledger, 'chat');
    await report(ledger, rollback, 'RETRY', { error: 'HTTP 503' });
    await ledger.resume('loot', 'a');
    await ledger.advanceTo('12:08');

    expect(await lease(ledger, 'chat')).toEqual([]);
    expect(await drain(ledger)).toEqual(['cohort.resumed']);
    expect((await deliveries(ledger))[0]).toMatchObject({
      state: 'FAILED',
      lastError: expect.stringContaining('had changed'),
    });
  });

  it('retry a rollback that still stands', async () => {
    const ledger = await afterMiss();
    await report(ledger, (await lease(ledger, 'chat'))[0], 'RETRY');
    await ledger.advanceTo('12:08');
    expect(await drain(ledger)).toEqual(['cohort.rolled_back']);
  });
});
