import { newAttemptKey } from '@runledger/test-support/api-client';
import { sharedCli } from '@runledger/test-support/cli';
import { startManualClockServer } from '@runledger/test-support/manual-clock-server';
import {
  confirmTarget,
  leaseTarget,
  registerTarget,
  reportTarget,
} from '@runledger/test-support/targets';

const { server, cli, json } = sharedCli(startManualClockServer);

const explain = async (id: string) => (await cli(`explain ${id}`)).stdout;

it("shows a run's fallback apart from its work, and its cohort's targets and trial", async () => {
  const { admin } = server;
  await admin.define({
    name: 'loot',
    experiment: 'loot',
    grace: '1h',
    cohorts: ['a', 'b'],
    advanceAfter: 2,
  });
  await registerTarget(admin);
  await admin.rollBack('loot', 'a');
  await reportTarget(admin, await leaseTarget(admin), { error: 'Unleash answered 503.' });
  await server.advance(1000);
  const run = { job: 'loot', cohort: 'a', window: server.now() };
  const attempt = { attemptKey: newAttemptKey() };
  await admin.start(run, { ...attempt, hasFallback: true, revision: 'v1' });
  const { id } = await admin.timeOut(run, { ...attempt, fallback: true });

  const before = await explain(id);
  expect(before).toMatch(/fallback +UNCERTAIN/);
  expect(before).toContain('The fallback may or may not have committed.');
  expect(before).toMatch(/cohort now +ROLLBACK \(unconfirmed\) since \S+Z, by /);
  expect(before).toMatch(/target +flags is FAILING, unconfirmed since \S+Z: Unleash answered 503/);
  expect(before).toContain('it may still serve this cohort');

  await admin.resolve({ id, committed: true, counts: { sent: 4 }, reason: 'Found.' });
  await server.advance(5000);
  await confirmTarget(admin);
  await cli('resume loot a --trial --reason fixed');
  const after = await explain(id);
  expect(after).toContain(`${id} is SKIPPED and EXCUSED (ROLLED_BACK).`);
  expect(after).toMatch(/counts +-\n +fallback +SUCCEEDED \(v1, sent=4\)/);
  expect(after).toContain('The fallback (attempt 1) was resolved as committed');
  expect(after).toMatch(/trial +since \S+Z, loot 0 of 2 on time/);
  expect(after).toMatch(/target +flags is APPLIED since/);
  expect(after).not.toMatch(/Attempt 1|unconfirmed/);
});

it('names the upstream run, a slow start and a run that was too fast', async () => {
  const { admin } = server;
  await admin.define({ name: 'snapshot', grace: '1h' });
  await admin.define({
    name: 'send',
    grace: '1h',
    after: ['snapshot'],
    startWithin: '2s',
    minDuration: '1m',
  });
  await server.advance(1000);
  const window = server.now();
  const upstream = await admin.fail({ job: 'snapshot', window });
  await admin.expect({ job: 'send', window });
  await server.advance(3000);
  const attempt = { attemptKey: newAttemptKey() };
  await admin.start({ job: 'send', window }, attempt);
  const { id } = await admin.complete({ job: 'send', window }, attempt);

  const explained = await explain(id);
  expect(explained).toMatch(new RegExp(`upstream +${upstream.id} is FAILED`));
  expect(explained).toMatch(/\+2s +No start was reported within 2s/);
  expect(explained).toContain('The work took less than 1m');
  expect(explained).not.toContain('fallback');
  expect(await json(`explain ${id}`)).toMatchObject({
    policy: { version: 1, minDuration: '1m' },
    upstream: [{ runId: upstream.id }],
  });
});
