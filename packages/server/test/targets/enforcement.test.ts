import { codeOf } from '@runledger/test-support/api-helpers';
import { defineRewards } from '@runledger/test-support/rollout';
import {
  confirmTarget,
  ENFORCEMENT,
  enforcementOfHolds,
  leaseTarget,
  listTargets,
  registerTarget,
  removeTarget,
  reportTarget,
  withTarget,
} from '@runledger/test-support/targets';
import { ADMIN_KEY, at, describeLedger } from '@runledger/test-support/test-ledger';
import { nodes, watchUntil, withChat } from '../helpers/alerts.ts';

const DOWN = { error: 'Unleash answered 503.' };

describeLedger('the state of a target', (open) => {
  test('a rollback is pending, then failing, then applied, and a freeze is none of these', async () => {
    const ledger = await withTarget(open());
    await ledger.moveClockTo('12:00');
    await ledger.rollBack('loot', 'a');
    await ledger.freeze('loot', 'b');
    const pending = { target: 'flags', since: at('12:00'), pendingRollbacks: 1, pendingResumes: 0 };
    expect(await enforcementOfHolds(ledger)).toEqual({
      a: [{ ...pending, state: 'PENDING', lastError: null }],
      b: [],
    });
    expect(await listTargets(ledger)).toMatchObject([
      { state: 'PENDING', pendingRollbacks: 1, pendingCohorts: ['a'], pendingSince: at('12:00') },
    ]);

    await reportTarget(ledger, await leaseTarget(ledger), DOWN);
    expect((await enforcementOfHolds(ledger)).a).toEqual([
      { ...pending, state: 'FAILING', lastError: DOWN.error },
    ]);

    await ledger.moveClockTo('12:00:05');
    await confirmTarget(ledger);
    expect((await enforcementOfHolds(ledger)).a).toMatchObject([
      { state: 'APPLIED', since: at('12:00:05'), pendingRollbacks: 0, lastError: null },
    ]);
    expect(await listTargets(ledger)).toMatchObject([
      { state: 'APPLIED', lastError: null, pendingSince: null, confirmedAt: at('12:00:05') },
    ]);
  });

  test('a confirmation covers only what its lease contained', async () => {
    const ledger = await withTarget(open());
    await ledger.rollBack('loot', 'a');
    await ledger.rollBack('loot', 'c');
    const lease = await leaseTarget(ledger);
    await ledger.rollBack('loot', 'b');
    await ledger.resume('loot', 'c');
    await reportTarget(ledger, lease);

    expect(await enforcementOfHolds(ledger)).toMatchObject({
      a: [{ state: 'APPLIED' }],
      b: [{ state: 'PENDING' }],
    });
    expect(await listTargets(ledger)).toMatchObject([
      { pendingRollbacks: 1, pendingResumes: 1, pendingCohorts: ['b', 'c'] },
    ]);
    expect((await leaseTarget(ledger)).experiments).toEqual([
      { name: 'loot', rolledBack: ['a', 'b'], unconfirmed: ['b'] },
    ]);
  });

  test('a confirmed rollback stays applied while its target is down, but not once it is seen to be undone', async () => {
    const ledger = await withTarget(open());
    await ledger.rollBack('loot', 'a');
    await confirmTarget(ledger);
    await ledger.moveClockTo('12:00');
    await reportTarget(ledger, await leaseTarget(ledger), DOWN);
    expect(await enforcementOfHolds(ledger)).toMatchObject({ a: [{ state: 'APPLIED' }] });
    expect(await listTargets(ledger)).toMatchObject([{ state: 'FAILING', lastError: DOWN.error }]);

    await ledger.moveClockTo('12:01');
    await reportTarget(ledger, await leaseTarget(ledger), { ...DOWN, drifted: true });
    expect(await enforcementOfHolds(ledger)).toMatchObject({
      a: [{ state: 'FAILING', since: at('12:01') }],
    });
  });

  test('a cohort stays off until its last rollback ends, even if it has been removed', async () => {
    const ledger = await withTarget(open());
    await ledger.rollBack('loot', 'a');
    await defineRewards(ledger, { schedule: null, grace: '1d', cohorts: ['b'], reason: 'Over.' });
    await ledger.gql('mutation { removeJob(name: "rewards", reason: "Over.") { name } }');
    expect((await leaseTarget(ledger)).experiments[0].rolledBack).toEqual(['a']);
  });

  test('a trial keeps a cohort off, and the message about many resumes shows them as pending', async () => {
    const ledger = await withChat(withTarget(open()), {
      routes: [{ types: ['experiment.resumed'] }],
    });
    for (const cohort of ['a', 'b']) await ledger.rollBack('loot', cohort);
    await confirmTarget(ledger);
    const resumeAll = (trial: boolean) =>
      ledger.gql(
        'mutation ($input: ResumeCohortsInput!) { resumeCohorts(input: $input) { count } }',
        {
          input: { experiment: 'loot', all: true, trial, reason: 'Fixed.' },
        },
      );

    await resumeAll(true);
    expect(await leaseTarget(ledger)).toBeUndefined();
    expect(await enforcementOfHolds(ledger)).toMatchObject({ a: [{ state: 'APPLIED' }] });

    await resumeAll(false);
    const { deliveries } = await ledger.gql(
      `{ deliveries { edges { node { notification { ${ENFORCEMENT} } } } } }`,
    );
    expect(nodes(deliveries).map(({ notification }) => notification.enforcement)).toMatchObject([
      [{ state: 'PENDING', pendingResumes: 2 }],
      [],
    ]);
  });

  test("an incident shows its cohorts' rollbacks, and then their unconfirmed resumes", async () => {
    const ledger = await withTarget(open());
    await defineRewards(ledger, { cohorts: ['a', 'b'], onWidespread: 'ROLLBACK' });
    await watchUntil(ledger, '12:02');
    const ofIncident = async () =>
      nodes((await ledger.gql(`{ incidents { edges { node { ${ENFORCEMENT} } } } }`)).incidents)[0]
        .enforcement;
    expect(await ofIncident()).toMatchObject([{ state: 'PENDING', pendingRollbacks: 2 }]);

    await confirmTarget(ledger);
    expect(await ofIncident()).toMatchObject([{ state: 'APPLIED' }]);

    for (const cohort of ['a', 'b']) await ledger.resume('loot', cohort);
    expect(await ofIncident()).toMatchObject([{ state: 'PENDING', pendingResumes: 2 }]);
    await confirmTarget(ledger);
    expect(await ofIncident()).toEqual([]);
  });

  test('a target that now names another flag has confirmed nothing', async () => {
    const ledger = await withTarget(open());
    await ledger.rollBack('loot', 'a');
    await confirmTarget(ledger);
    await ledger.moveClockTo('12:00');
    const forOldFlag = await leaseTarget(ledger);
    await registerTarget(ledger, { description: 'Another flag' });
    await reportTarget(ledger, forOldFlag);
    expect(await enforcementOfHolds(ledger)).toMatchObject({ a: [{ state: 'PENDING' }] });

    expect(await leaseTarget(ledger)).toBeUndefined();
    await confirmTarget(ledger, { description: 'Another flag' });
    expect(await enforcementOfHolds(ledger)).toMatchObject({ a: [{ state: 'APPLIED' }] });
  });

  test('no rollback waits for a target that was removed', async () => {
    const ledger = await withTarget(open());
    await ledger.rollBack('loot', 'a');
    await leaseTarget(ledger);
    await removeTarget(ledger);
    expect(await enforcementOfHolds(ledger)).toEqual({ a: [] });
    expect(await listTargets(ledger)).toEqual([]);
    expect(await codeOf(removeTarget(ledger))).toBe('NOT_FOUND');
  });

  test('the metrics show what is pending, and for how long', async () => {
    const ledger = await withTarget(open());
    await ledger.rollBack('loot', 'a');
    await confirmTarget(ledger);
    await ledger.resume('loot', 'a');
    for (const cohort of ['b', 'c']) await ledger.rollBack('loot', cohort);
    await reportTarget(ledger, await leaseTarget(ledger), DOWN);
    await ledger.moveClockTo('11:59:45');

    const headers = { authorization: `Bearer ${ADMIN_KEY}` };
    const text = await (await fetch(`${ledger.url()}/metrics`, { headers })).text();
    expect(text.match(/^runledger_target_.+/gm)).toEqual([
      `runledger_target_last_seen_timestamp_seconds{target="flags"} ${Date.parse(at('11:59')) / 1000}`,
      'runledger_target_failing{target="flags"} 1',
      'runledger_target_pending_rollbacks{target="flags"} 2',
      'runledger_target_pending_resumes{target="flags"} 1',
      'runledger_target_oldest_pending_age_seconds{target="flags"} 45',
    ]);
  });
});
