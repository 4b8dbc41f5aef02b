import { defineRewards, signalOf, withRewards } from '@runledger/test-support/rollout';
import { describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { allSucceedAt, rulingsAt } from '../helpers/rules.ts';
import { refusal } from '../helpers/sample-jobs.ts';

const controlOf = async (ledger: TestLedger) =>
  (await ledger.gql('{ experiment(name: "loot") { control } }')).experiment.control;

const applyJobs = async (ledger: TestLedger, define: object[]) =>
  (
    await ledger.gql(
      `mutation ($define: [JobInput!]) {
        applyJobs(input: { define: $define }) { applied refusals { index field code } } }`,
      { define },
    )
  ).applyJobs;

describeLedger('the control cohort', (open) => {
  const openRewards = withRewards(open);
  const cohorts = ['a', 'base', 'control'];

  test('a control that one job names is the control of every job, in place of the default', async () => {
    const ledger = await openRewards({ cohorts });
    expect(await controlOf(ledger)).toBe('control');
    await defineRewards(ledger, { name: 'other', schedule: null, cohorts, control: 'base' });
    expect(await controlOf(ledger)).toBe('base');

    await allSucceedAt(ledger, '12:00', ['a', 'base']);
    await allSucceedAt(ledger, '12:05', ['a']);
    expect(await rulingsAt(ledger, '12:02')).toEqual(['control ISOLATED ROLLBACK']);
    expect(await rulingsAt(ledger, '12:07')).toContain('base CONTROL FREEZE');
  });

  test('only an operator can roll it back', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'control'] });
    await allSucceedAt(ledger, '12:00', ['a']);
    await ledger.fail({ job: 'rewards', cohort: 'control' });
    expect(await rulingsAt(ledger, '12:02')).toEqual(['control CONTROL FREEZE']);
    await ledger.rollBack('loot', 'control');
    expect(await signalOf(ledger, 'control')).toBe('ROLLBACK');
  });

  test('an experiment need not have one', async () => {
    expect(await controlOf(await openRewards())).toBeNull();
  });

  test('a name that is not one of the cohorts is refused, with the nearest one', async () => {
    const ledger = await openRewards({ cohorts, control: 'base' });
    await expect(ledger.define({ name: 'rewards', control: 'bsae' })).rejects.toMatchObject(
      refusal('BAD_USER_INPUT', '"bsae" is not', 'base'),
    );
    await expect(ledger.define({ name: 'rewards', cohorts: ['a'] })).rejects.toMatchObject(
      refusal('BAD_USER_INPUT', '"base" is the job\'s control'),
    );
  });

  test('conflicting names are refused, but one batch can change all of them', async () => {
    const ledger = await openRewards({ cohorts, control: 'base' });
    const other = { name: 'other', cohorts, control: 'a' };
    await expect(defineRewards(ledger, other)).rejects.toMatchObject(
      refusal('CONFLICT', '"a"', '"base"'),
    );
    await defineRewards(ledger, { ...other, control: 'base' });

    expect((await applyJobs(ledger, [other])).refusals).toEqual([
      { index: 0, field: 'control', code: 'CONFLICT' },
    ]);
    expect((await applyJobs(ledger, [other, { name: 'rewards', control: 'a' }])).applied).toBe(
      true,
    );
    expect(await controlOf(ledger)).toBe('a');
  });

  test('a new job cannot change the control of an experiment that is in trouble, or that its key does not cover', async () => {
    const ledger = await openRewards({ cohorts });
    const side = { name: 'side', cohorts: ['a'], experiment: 'loot', grace: '1m' };
    await ledger.define(side);
    const limited = await ledger.withKey('WORKER', ['side']);
    await expect(limited.define({ ...side, control: 'a' })).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });

    await ledger.freeze('loot', 'base');
    const worker = await ledger.withKey('WORKER');
    await expect(worker.define({ ...side, name: 'new', control: 'a' })).rejects.toMatchObject(
      refusal('FORBIDDEN', 'a different control'),
    );
  });
});
