import { describeOnPostgres, emptyPostgres } from '@runledger/test-support/databases';
import {
  defineRewards,
  idOf,
  keyOf,
  proposedDecisionFor,
  signalOf,
  withRewards,
} from '@runledger/test-support/rollout';
import { enqueue, stallWrites } from '@runledger/test-support/store-probes';
import { at, describeLedger, openTestLedger } from '@runledger/test-support/test-ledger';

describeLedger('a completion racing a decision', (open) => {
  const openRewards = withRewards(open);

  test('a completion that waits in the write queue past the deadline is on time', async () => {
    const ledger = await openRewards();
    await ledger.advanceTo('12:01:59.900');
    const proposal = await proposedDecisionFor(ledger, idOf('12:00'));

    const release = await stallWrites(ledger);
    const completion = await enqueue(ledger, () => ledger.complete('rewards'));
    ledger.clock.now = Date.parse(at('12:02:00.500'));
    const decision = await enqueue(ledger, () => ledger.record(proposal));
    await release();

    expect(await completion.answer).toMatchObject({
      health: 'ON_TIME',
      finishedAt: at('12:01:59.900'),
    });
    expect(await decision.answer).toEqual(['NOT_DUE']);
    expect(await signalOf(ledger)).toBe('ADVANCE');
  });

  test('a decision sent early does not become due by waiting ahead of a completion', async () => {
    const ledger = await openRewards();
    await ledger.advanceTo('12:01:59.900');
    const proposal = await proposedDecisionFor(ledger, idOf('12:00'));

    const release = await stallWrites(ledger);
    const decision = await enqueue(ledger, () => ledger.record(proposal));
    const completion = await enqueue(ledger, () => ledger.complete('rewards'));
    ledger.clock.now = Date.parse(at('12:02:00.500'));
    await release();

    expect(await decision.answer).toEqual(['NOT_DUE']);
    expect((await completion.answer).health).toBe('ON_TIME');
  });

  test('a late completion that comes first makes the decision stale, and is decided as late', async () => {
    const ledger = await openRewards();
    await ledger.advanceTo('12:02:01');
    const proposal = await proposedDecisionFor(ledger, idOf('12:00'));

    const release = await stallWrites(ledger);
    await enqueue(ledger, () => ledger.complete('rewards'));
    const decision = await enqueue(ledger, () => ledger.record(proposal));
    await release();

    expect(await decision.answer).toEqual(['STALE']);
    expect(await ledger.decide()).toEqual([`${idOf('12:00')} FINISHED_LATE ROLLBACK`]);
  });

  test('a completion that comes after the decision is recorded, and ends the rollback', async () => {
    const ledger = await openRewards();
    await ledger.advanceTo('12:02:01');
    const proposal = await proposedDecisionFor(ledger, idOf('12:00'));

    const release = await stallWrites(ledger);
    const decision = await enqueue(ledger, () => ledger.record(proposal));
    const times = { sentAt: at('12:02:01'), finishedAt: at('12:01:58') };
    const completion = await enqueue(ledger, () => ledger.complete('rewards', { times }));
    await release();

    expect(await decision.answer).toEqual(['RECORDED']);
    expect(await completion.answer).toMatchObject({
      health: 'ON_TIME',
      decision: { finding: 'NOT_STARTED', action: 'ROLLBACK' },
    });
    expect(await ledger.decide()).toEqual([]);
    expect(await signalOf(ledger)).toBe('ADVANCE');
  });
});

describeOnPostgres('two servers', () => {
  const cohorts = Array.from({ length: 12 }, (_, index) => `c${index}`);

  async function openTwo() {
    const one = await openTestLedger(await emptyPostgres());
    const two = await openTestLedger(one.database, one.clock);
    await defineRewards(one, { cohorts, onWidespread: 'ROLLBACK' });
    await one.advanceTo('12:02');
    const proposals = await Promise.all(
      cohorts.map((cohort) => proposedDecisionFor(one, idOf('12:00', cohort))),
    );
    return { one, two, proposals };
  }

  test('whichever of a completion and a decision wins, the report is kept and the gate agrees', async () => {
    const { one, two, proposals } = await openTwo();
    for (const [index, cohort] of cohorts.entries()) {
      const [reporter, decider] = index % 2 === 0 ? [one, two] : [two, one];
      const [, [status]] = await Promise.all([
        reporter.complete(keyOf('12:00', cohort)),
        decider.record(proposals[index]!),
      ]);
      const { health, decision } = await decider.run(idOf('12:00', cohort));
      expect([
        ['ON_TIME', 'RECORDED', 'ROLLBACK', 'ADVANCE'],
        ['ON_TIME', 'NOT_DUE', undefined, 'ADVANCE'],
      ]).toContainEqual([health, status, decision?.action, await signalOf(reporter, cohort)]);
    }
  });

  test('a breach that is sent to both gets one decision and one rollback', async () => {
    const { one, two, proposals } = await openTwo();
    const statuses = await Promise.all(
      proposals.map(async (proposal) =>
        (await Promise.all([one.record(proposal), two.record(proposal)])).flat().sort(),
      ),
    );
    expect(statuses).toEqual(cohorts.map(() => ['DUPLICATE', 'RECORDED']));
    expect(await two.events({ types: ['COHORT_ROLLED_BACK'] })).toHaveLength(cohorts.length);
  });
});
