import { newAttemptKey } from '@runledger/test-support/api-client';
import {
  actionsAt,
  defineRewards,
  idOf,
  keyOf,
  proposedDecisionFor,
  signalOf,
  withRewards,
} from '@runledger/test-support/rollout';
import { statementsDuring } from '@runledger/test-support/store-probes';
import { at, describeLedger } from '@runledger/test-support/test-ledger';

describeLedger('decisions', (open) => {
  const openRewards = withRewards(open);

  test('nothing is decided 1 ms before the deadline, and one decision is made exactly at it', async () => {
    const ledger = await openRewards();
    await ledger.advanceTo('12:01:59.999');
    const proposal = await proposedDecisionFor(ledger, idOf('12:00'));
    expect(await ledger.due()).toMatchObject({ runs: [], nextDeadline: at('12:02') });
    expect(await ledger.record(proposal)).toEqual(['NOT_DUE']);

    await ledger.advanceTo('12:02');
    expect(await ledger.record(proposal, proposal)).toEqual(['RECORDED', 'DUPLICATE']);
    expect((await ledger.run(idOf('12:00'))).decision).toEqual({
      finding: 'NOT_STARTED',
      action: 'ROLLBACK',
      enforced: true,
      duringOutage: false,
      tolerated: false,
      observedAt: at('12:02'),
      policyVersion: 1,
    });
    expect(await ledger.events({ types: ['DECISION_RECORDED'] })).toHaveLength(1);
  });

  test('the misses of many experiments take as many statements as those of a few', async () => {
    async function statementsFor(experiments: number) {
      const ledger = await open();
      for (let index = 0; index < experiments; index++) {
        const name = `job-${index}`;
        await ledger.define({ name, experiment: name, schedule: { every: '5m' }, grace: '1m' });
      }
      await ledger.advanceTo('12:01');
      const decide = async () => expect(await ledger.decide()).toHaveLength(experiments);
      return (await statementsDuring(ledger, decide)).length;
    }
    expect(await statementsFor(12)).toBe(await statementsFor(4));
  });

  test('a finding says what was observed, and a success exactly at the deadline is no breach', async () => {
    const cohorts = ['failed', 'late', 'punctual', 'running', 'silent', 'uncertain'];
    const ledger = await openRewards({ cohorts, lease: '1h' });
    await ledger.advanceTo('12:00');
    await ledger.fail(keyOf('12:00', 'failed'), { errorCode: 'DISK_FULL' });
    await ledger.start(keyOf('12:00', 'running'));
    await ledger.timeOut(keyOf('12:00', 'uncertain'));
    expect(await actionsAt(ledger, '12:01')).toEqual([]);
    await ledger.advanceTo('12:02');
    await ledger.complete(keyOf('12:00', 'punctual'));
    await ledger.advanceTo('12:02:00.001');
    await ledger.complete(keyOf('12:00', 'late'));
    await ledger.advanceTo('12:02:15');

    expect(await ledger.decide()).toEqual([
      `${idOf('12:00', 'failed')} FAILED ROLLBACK`,
      `${idOf('12:00', 'late')} FINISHED_LATE ROLLBACK`,
      `${idOf('12:00', 'running')} UNFINISHED ROLLBACK`,
      `${idOf('12:00', 'silent')} NOT_STARTED ROLLBACK`,
      `${idOf('12:00', 'uncertain')} UNFINISHED ROLLBACK`,
    ]);
    expect(await signalOf(ledger, 'punctual')).toBe('ADVANCE');
    expect((await ledger.run(idOf('12:00', 'failed'))).errorCode).toBe('DISK_FULL');
  });

  test('a job without an experiment only alerts, and new starts do not hide an unfinished run', async () => {
    const ledger = await openRewards({ experiment: null, grace: '10m' });
    for (const time of ['12:00', '12:05', '12:10']) {
      await ledger.advanceTo(time);
      await ledger.start('rewards', { plain: true });
    }
    await ledger.advanceTo('12:10:15');
    expect(await ledger.decide()).toEqual([`${idOf('12:00')} UNFINISHED ALERT`]);
  });

  test("the softer of the proposed action and the ledger's own applies, with the ledger's finding", async () => {
    const ledger = await openRewards({ cohorts: ['a', 'b'] });
    await ledger.advanceTo('12:02');
    const harsher = await proposedDecisionFor(ledger, idOf('12:00'), { finding: 'FAILED' });
    const softer = await proposedDecisionFor(ledger, idOf('12:00', 'b'), { action: 'ALERT' });

    expect(await ledger.record(harsher, softer)).toEqual(['RECORDED', 'RECORDED']);
    expect((await ledger.runs()).map(({ decision }) => decision)).toMatchObject([
      { finding: 'NOT_STARTED', action: 'FREEZE' },
      { finding: 'NOT_STARTED', action: 'ALERT' },
    ]);
  });

  test('DUPLICATE comes before NOT_DUE, and NOT_DUE before STALE', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'b', 'c'] });
    await ledger.advanceTo('12:00');
    await ledger.skip(keyOf('12:00', 'b'));
    await ledger.advanceTo('12:02');
    await ledger.record(await proposedDecisionFor(ledger, idOf('12:00')));
    const times = { sentAt: at('12:02'), finishedAt: at('12:01') };
    expect((await ledger.complete(keyOf('12:00'), { times })).health).toBe('ON_TIME');

    const outdated = ['a', 'b', 'c', 'unknown'].map((cohort) => ({
      runId: idOf('12:00', cohort),
      runVersion: 99,
      finding: 'NOT_STARTED',
      action: 'ALERT',
    }));
    expect(await ledger.record(...outdated)).toEqual(['DUPLICATE', 'NOT_DUE', 'STALE', 'NOT_DUE']);
  });

  test('new evidence makes a decision stale, but renewing a lease does not', async () => {
    const ledger = await openRewards({ lease: '1h' });
    await ledger.advanceTo('12:02');
    const beforeStart = await proposedDecisionFor(ledger, idOf('12:00'), { finding: 'UNFINISHED' });
    const attemptKey = newAttemptKey();
    await ledger.start('rewards', { attemptKey });
    expect(await ledger.record(beforeStart)).toEqual(['STALE']);

    const beforeRenewal = await proposedDecisionFor(ledger, idOf('12:00'), {
      finding: 'UNFINISHED',
    });
    await ledger.advanceTo('12:02:10');
    await ledger.renew('rewards', { attemptKey });
    expect(await ledger.record(beforeRenewal)).toEqual(['RECORDED']);
  });

  test('an edit during an open window moves neither its deadline nor its action', async () => {
    const ledger = await openRewards();
    await ledger.moveClockTo('12:01');
    await ledger.define({ name: 'rewards', grace: '4m', mode: 'SHADOW', onBreach: 'ALERT' });

    expect(await actionsAt(ledger, '12:02')).toEqual(['ROLLBACK']);
    expect(await ledger.run(idOf('12:00'))).toMatchObject({
      deadline: at('12:02'),
      decision: { enforced: true, policyVersion: 1 },
    });
  });

  test('due runs come oldest deadline first, and count windows that are not written yet', async () => {
    const ledger = await openRewards();
    await defineRewards(ledger, { name: 'sooner', grace: '1m' });
    expect(await ledger.due()).toEqual({ now: at('11:59'), nextDeadline: at('12:01'), runs: [] });

    await ledger.moveClockTo('12:06');
    expect(await ledger.due()).toMatchObject({
      nextDeadline: at('12:07'),
      runs: [
        { id: idOf('12:00', 'a', 'sooner') },
        { id: idOf('12:00') },
        { id: idOf('12:05', 'a', 'sooner') },
      ],
    });
  });

  test('the breach of a cohort that has been removed since only alerts', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'b'] });
    await ledger.advanceTo('12:02');
    await ledger.define({ name: 'rewards', cohorts: ['a'] });
    expect(await ledger.record(await proposedDecisionFor(ledger, idOf('12:00', 'b')))).toEqual([
      'RECORDED',
    ]);
    expect((await ledger.run(idOf('12:00', 'b'))).decision.action).toBe('ALERT');
  });

  test('decisions are listed newest first, filtered and in pages', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'b'] });
    await defineRewards(ledger, { name: 'shadow', experiment: 'trial', mode: 'SHADOW' });
    await defineRewards(ledger, { name: 'solo', experiment: null });
    await actionsAt(ledger, '12:02');

    const page = async (variables: object) =>
      (
        await ledger.gql(
          `query ($filter: DecisionFilter, $first: Int, $after: String) {
            decisions(filter: $filter, first: $first, after: $after) {
              edges { node { run { id } } } pageInfo { hasNextPage endCursor } } }`,
          variables,
        )
      ).decisions;
    const ids = async (variables: object) =>
      (await page(variables)).edges.map(({ node }: any) => node.run.id);
    const [a, b] = [idOf('12:00'), idOf('12:00', 'b')];
    const [shadow, solo] = [idOf('12:00', 'a', 'shadow'), idOf('12:00', 'a', 'solo')];

    expect(await ids({})).toEqual([solo, shadow, b, a]);
    expect(await ids({ filter: { experiment: 'loot' } })).toEqual([b, a]);
    expect(await ids({ filter: { job: 'rewards', cohort: 'a' } })).toEqual([a]);
    expect(await ids({ filter: { enforced: false } })).toEqual([shadow]);
    expect(await ids({ filter: { action: ['ALERT', 'ROLLBACK'] } })).toEqual([solo, shadow]);
    const { pageInfo } = await page({ first: 3 });
    expect(pageInfo.hasNextPage).toBe(true);
    expect(await ids({ after: pageInfo.endCursor })).toEqual([a]);
  });
});
