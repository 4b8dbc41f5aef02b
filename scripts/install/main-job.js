// Two cohorts owe a run, one stays silent, and that one alone is rolled back.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';

export async function mainJob({ createLedger }) {
  const ledger = createLedger();
  const job = `job-${crypto.randomUUID()}`;
  const signalOf = async (cohort) => (await ledger.gate(job, cohort)).signal;

  await ledger.defineJob({ name: job, experiment: job, grace: '3s', cohorts: ['busy', 'silent'] });
  const { at: window } = await ledger.expectWindow({ job, window: new Date() });
  await ledger.report({ job, cohort: 'busy', window }, () => undefined);

  const end = Date.now() + 30_000;
  while ((await signalOf('silent')) === 'WAIT' && Date.now() < end) await setTimeout(100);

  assert.equal(await signalOf('silent'), 'ROLLBACK');
  assert.equal(await signalOf('busy'), 'ADVANCE');
}
