import { newAttemptKey } from '@runledger/test-support/api-client';
import { actionsAt, idOf, keyOf, signalOf, withRewards } from '@runledger/test-support/rollout';
import { at, describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';

const FIRST = keyOf('12:05');
const SECOND = keyOf('12:10');

const start = async (ledger: TestLedger, run: object, fields: object = {}) => {
  const attemptKey = newAttemptKey();
  const { startRun } = await ledger.gql(
    `mutation ($input: StartRunInput!) { startRun(input: $input) {
      status blockingAttempt { number fallback } run { id } } }`,
    { input: { run, attemptKey, hasFallback: true, ...fields } },
  );
  return { ...startRun, attemptKey };
};

async function serveFallback(ledger: TestLedger, run: any, fields: object = {}) {
  const started = await start(ledger, run, fields);
  expect(started.status).toBe('FALLBACK');
  await ledger.complete(run, { attemptKey: started.attemptKey });
  return started.run.id;
}

const read = async (ledger: TestLedger, id: string) =>
  (
    await ledger.gql(
      `query ($id: ID!) { run(id: $id) {
        state fallbackState health excuse counts appliedTwice attempts { fallback state counts } } }`,
      { id },
    )
  ).run;

describeLedger('a fallback', (open) => {
  const fromFirstWindow = (changes?: object) =>
    withRewards(open)({ startsAt: FIRST.window, ...changes });

  async function rolledBack(changes?: object) {
    const ledger = await fromFirstWindow(changes);
    await ledger.advanceTo('12:05');
    await ledger.rollBack('loot', 'a');
    return ledger;
  }

  it('starts only while the cohort is rolled back, and only for a worker that has one', async () => {
    const ledger = await fromFirstWindow();
    await ledger.advanceTo('12:05');
    await ledger.freeze('loot', 'a');
    expect((await start(ledger, FIRST)).status).toBe('STARTED');

    await ledger.rollBack('loot', 'a');
    await ledger.advanceTo('12:10');
    expect((await start(ledger, SECOND, { hasFallback: false })).status).toBe('HALTED');
    const { status, attemptKey } = await start(ledger, SECOND);
    expect(status).toBe('FALLBACK');
    expect((await start(ledger, SECOND, { attemptKey })).status).toBe('FALLBACK');
    expect(await ledger.renew(SECOND, { attemptKey })).toMatchObject({ held: true, halted: false });
  });

  it('refuses a repeated start once an earlier fallback proves to have committed', async () => {
    const ledger = await rolledBack();
    const slow = await start(ledger, FIRST);
    await ledger.advanceTo('12:09');
    const { status, attemptKey } = await start(ledger, FIRST, { idempotent: true });
    expect(status).toBe('FALLBACK');

    await ledger.complete(FIRST, { attemptKey: slow.attemptKey });
    expect((await start(ledger, FIRST, { attemptKey })).status).toBe('FALLBACK_COMMITTED');
  });

  it("is stored with its counts, and changes neither the run's state nor its minimum", async () => {
    const ledger = await rolledBack({ atLeast: { treated: 5 } });
    const { attemptKey } = await start(ledger, FIRST);
    await ledger.complete(FIRST, { attemptKey, counts: { plain: 3 } });

    expect(await read(ledger, idOf('12:05'))).toEqual({
      ...{ state: 'SKIPPED', fallbackState: 'SUCCEEDED', health: 'EXCUSED', excuse: 'ROLLED_BACK' },
      ...{ counts: null, appliedTwice: false },
      attempts: [{ fallback: true, state: 'SUCCEEDED', counts: { plain: 3 } }],
    });
    const events = await ledger.events({ runId: idOf('12:05') });
    expect(events.map(({ type }) => type)).toEqual(['FALLBACK_STARTED', 'FALLBACK_SUCCEEDED']);
  });

  it('serves the window that breached, which stays a breach', async () => {
    const ledger = await fromFirstWindow();
    expect(await actionsAt(ledger, '12:07')).toEqual(['ROLLBACK']);
    await serveFallback(ledger, FIRST);

    expect(await read(ledger, idOf('12:05'))).toMatchObject({ health: 'OVERDUE', excuse: null });
    expect(await signalOf(ledger)).toBe('ROLLBACK');
    const { incidents } = await ledger.gql('{ incidents { edges { node { failingCount } } } }');
    expect(incidents.edges).toEqual([{ node: { failingCount: 1 } }]);
  });

  it('keeps the work out after it has committed, however the hold ends', async () => {
    const ledger = await rolledBack();
    await serveFallback(ledger, FIRST);
    expect((await start(ledger, FIRST)).status).toBe('FALLBACK_COMMITTED');

    await ledger.resume('loot', 'a');
    const again = await start(ledger, FIRST, { hasFallback: false, idempotent: true });
    expect(again.status).toBe('FALLBACK_COMMITTED');
    expect(await actionsAt(ledger, '12:08')).toEqual([]);
  });

  it('leaves its run excused when the rollback is withdrawn before the deadline', async () => {
    const ledger = await fromFirstWindow();
    await actionsAt(ledger, '12:07');
    await ledger.advanceTo('12:11');
    await serveFallback(ledger, SECOND);
    await ledger.complete(FIRST, { times: { sentAt: at('12:11'), finishedAt: at('12:06') } });

    expect(await signalOf(ledger)).toBe('WAIT');
    expect(await actionsAt(ledger, '12:13')).toEqual([]);
  });

  it('keeps the work out while it runs or is uncertain, until it is resolved', async () => {
    const ledger = await rolledBack();
    const { attemptKey } = await start(ledger, FIRST);
    await ledger.resume('loot', 'a');
    const blockingAttempt = { number: 1, fallback: true };
    const startWork = () => start(ledger, FIRST, { idempotent: true });
    expect(await startWork()).toMatchObject({ status: 'HELD', blockingAttempt });

    await ledger.advanceTo('12:06');
    expect(await startWork()).toMatchObject({ status: 'UNCERTAIN', blockingAttempt });
    expect((await ledger.renew(FIRST, { attemptKey })).held).toBe(true);
    await ledger.timeOut(FIRST, { attemptKey });

    const resolution = { id: idOf('12:05'), committed: false, reason: 'Checked.', attempt: 1 };
    await ledger.resolve(resolution);
    await ledger.resolve(resolution);
    expect((await startWork()).status).toBe('STARTED');
  });

  it('may repeat itself only if it is idempotent or was resolved', async () => {
    const ledger = await rolledBack();
    await ledger.timeOut(FIRST, { attemptKey: (await start(ledger, FIRST)).attemptKey });
    expect((await start(ledger, FIRST)).status).toBe('UNCERTAIN');

    const retry = await start(ledger, FIRST, { idempotent: true });
    await ledger.timeOut(FIRST, { attemptKey: retry.attemptKey });
    await ledger.resolve({ id: idOf('12:05'), committed: true, reason: 'Checked.' });
    expect((await start(ledger, FIRST)).status).toBe('FALLBACK_COMMITTED');
  });

  it.each([
    ['running', 'renew', {}, 'HELD'],
    ['uncertain', 'timeOut', {}, 'UNCERTAIN'],
    ['incomplete', 'complete', { counts: { treated: 1 } }, 'INCOMPLETE'],
    ['done', 'complete', { counts: { treated: 5 } }, 'ALREADY_SUCCEEDED'],
    ['failed', 'fail', {}, 'FALLBACK'],
  ])('after work that is %s', async (_, outcome, fields, status) => {
    const ledger = await fromFirstWindow({ atLeast: { treated: 5 } });
    await ledger.advanceTo('12:05');
    const { attemptKey } = await start(ledger, FIRST);
    await ledger[outcome](FIRST, { attemptKey, ...fields });
    await ledger.rollBack('loot', 'a');

    expect((await start(ledger, FIRST, { idempotent: true })).status).toBe(status);
  });

  it('waits for uncertain work that a failed idempotent retry followed', async () => {
    const ledger = await fromFirstWindow();
    await ledger.advanceTo('12:05');
    await ledger.timeOut(FIRST, { attemptKey: (await start(ledger, FIRST)).attemptKey });
    const retry = await start(ledger, FIRST, { idempotent: true });
    await ledger.fail(FIRST, { attemptKey: retry.attemptKey });
    await ledger.rollBack('loot', 'a');
    expect(await start(ledger, FIRST)).toMatchObject({
      status: 'UNCERTAIN',
      blockingAttempt: { number: 1, fallback: false },
    });

    await ledger.resolve({ id: idOf('12:05'), committed: false, reason: 'Checked.', attempt: 1 });
    expect((await start(ledger, FIRST)).status).toBe('FALLBACK');
  });

  it('is resolved apart from the work, if both are uncertain', async () => {
    const ledger = await rolledBack();
    await ledger.timeOut(FIRST);
    await ledger.timeOut(FIRST, { fallback: true });
    await ledger.resolve({ id: idOf('12:05'), committed: true, reason: 'Checked.', attempt: 2 });
    expect(await read(ledger, idOf('12:05'))).toMatchObject({
      state: 'UNCERTAIN',
      fallbackState: 'SUCCEEDED',
    });
  });

  it('is not taken for the work if the ledger has lost its start', async () => {
    const ledger = await rolledBack();
    await ledger.complete(FIRST, { fallback: true });
    expect(await read(ledger, idOf('12:05'))).toMatchObject({
      health: 'EXCUSED',
      fallbackState: 'SUCCEEDED',
    });
  });

  it('makes its run applied twice if the work proves to have committed too', async () => {
    const ledger = await rolledBack();
    await serveFallback(ledger, FIRST);
    expect((await ledger.complete(FIRST)).appliedTwice).toBe(true);
  });

  it('does not change the revision that the gate waits for', async () => {
    const ledger = await rolledBack({ cohorts: ['a', 'b'] });
    await ledger.complete(keyOf('12:05', 'b'), { revision: 'v2' });
    await ledger.advanceTo('12:06');
    await serveFallback(ledger, FIRST, { revision: 'v1' });
    expect(await signalOf(ledger, 'b')).toBe('ADVANCE');
  });

  it('gets a run of its own for each call on a `within` schedule, one at a time', async () => {
    const ledger = await withRewards(open)({ schedule: { within: '5m' } });
    const run = { job: 'rewards' };
    expect(await actionsAt(ledger, '12:08')).toEqual(['ROLLBACK']);
    const first = await serveFallback(ledger, run);

    await ledger.advanceTo('12:09');
    const second = await start(ledger, run);
    expect(second.status).toBe('FALLBACK');
    await ledger.advanceTo('12:09:10');
    expect((await start(ledger, run)).status).toBe('HELD');
    await ledger.timeOut(run, { attemptKey: second.attemptKey });
    expect((await start(ledger, run)).status).toBe('UNCERTAIN');

    expect(second.run.id).not.toBe(first);
    expect((await read(ledger, first)).health).toBe('OVERDUE');
    expect((await read(ledger, second.run.id)).excuse).toBe('ROLLED_BACK');
  });
});
