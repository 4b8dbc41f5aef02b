import { newAttemptKey } from '@runledger/test-support/api-client';
import {
  confirmTarget,
  leaseTarget,
  registerTarget,
  reportTarget,
} from '@runledger/test-support/targets';
import { at } from '@runledger/test-support/test-ledger';
import { openLedger } from './browser.ts';

export const UNLEASH = { name: 'unleash', experiments: ['wording'] };
const WEBHOOK = { name: 'webhook', experiments: ['wording'] };
const BROKEN = ['served', 'failing', 'unsure', 'idle', 'proving', 'relapsed'];

/**
 * Opens a ledger at 12:13. Every cohort of `reminder` but `control` failed at 12:00 and was rolled
 * back, which `webhook` has confirmed and `unleash` has not.
 *
 * - The fallback of `served` succeeded, that of `failing` failed, and that of `unsure` timed out.
 *   `idle` has none.
 * - `proving` is on trial, and `relapsed` failed its trial.
 * - `invoice` missed 12:10 behind `snapshot`. `sync` has not started, and `backup` was too fast.
 */
export async function openRecoveryLedger() {
  const ledger = await openLedger();
  const every = { schedule: { every: '5m' }, grace: '2m' };
  const cohorts = ['control', ...BROKEN];
  await ledger.define({
    name: 'reminder',
    ...every,
    experiment: 'wording',
    cohorts,
    control: 'control',
  });
  await ledger.define({ name: 'reminder', advanceAfter: 3, revision: 'v14' });
  await ledger.define({ name: 'snapshot', ...every });
  await ledger.define({ name: 'invoice', ...every });
  await ledger.define({ name: 'invoice', after: ['snapshot'] });
  const hourly = { schedule: { every: '1h' }, grace: '30m' };
  await ledger.define({ name: 'sync', ...hourly, startWithin: '1m' });
  await ledger.define({ name: 'backup', ...hourly, minDuration: '5m' });

  const succeed = async (job: string, cohort = 'default') =>
    ledger.complete({ job, cohort }, { revision: 'v14' });
  async function startFallback(cohort: string, time: string) {
    const run = { job: 'reminder', cohort, window: at(time) };
    const attemptKey = newAttemptKey();
    await ledger.start(run, { attemptKey, hasFallback: true, revision: 'v13' });
    return [run, { attemptKey, fallback: true }] as const;
  }
  async function decideAt(time: string) {
    await ledger.advanceTo(time);
    await ledger.decide();
  }

  await ledger.advanceTo('12:00');
  await succeed('reminder', 'control');
  for (const job of ['snapshot', 'invoice']) await succeed(job);
  for (const cohort of BROKEN) await ledger.fail({ job: 'reminder', cohort }, { revision: 'v14' });
  const backup = { attemptKey: newAttemptKey() };
  await ledger.start('backup', backup);
  await ledger.advanceTo('12:00:02');
  await ledger.complete('backup', backup);
  await decideAt('12:02');
  await ledger.advanceTo('12:02:05');
  const late = await startFallback('served', '12:00');
  await ledger.advanceTo('12:02:20');
  await ledger.complete(late[0], { ...late[1], counts: { sent: 40 } });
  await ledger.gql(
    'mutation ($input: ResumeCohortsInput!) { resumeCohorts(input: $input) { count } }',
    {
      input: {
        experiment: 'wording',
        cohorts: ['proving', 'relapsed'],
        trial: true,
        reason: 'Fixed.',
      },
    },
  );

  for (const window of ['12:05', '12:10']) {
    await ledger.advanceTo(window);
    for (const cohort of ['control', 'proving']) await succeed('reminder', cohort);
    const served = await startFallback('served', window);
    const failing = await startFallback('failing', window);
    const unsure = await startFallback('unsure', window);
    await ledger.advanceBy('20s');
    await ledger.complete(served[0], { ...served[1], counts: { sent: 40 } });
    await ledger.fail(failing[0], { ...failing[1], errorCode: 'SMTP_DOWN' });
    await ledger.timeOut(...unsure);
    if (window === '12:10') await ledger.fail('snapshot');
    else for (const job of ['snapshot', 'invoice']) await succeed(job);
    await ledger.advanceBy('100s');
    await ledger.decide();
  }
  await decideAt('12:13');
  await ledger.runLoopsOnce();

  for (const target of [UNLEASH, WEBHOOK]) await registerTarget(ledger, target);
  await confirmTarget(ledger, WEBHOOK);
  await reportTarget(ledger, await leaseTarget(ledger, UNLEASH), {
    error: 'Unleash answered 503.',
  });

  const incidentOf = async (name: string) =>
    `/incidents/${(await ledger.gql(`{ job(name: "${name}") { incident { id } } }`)).job.incident.id}`;
  const runOf = (name: string, time: string) => `/runs/${name}/${at(time)}`;
  const pages = {
    overview: '/',
    experiment: '/experiments/wording',
    job: '/jobs/reminder',
    incident: await incidentOf('reminder'),
    breached: runOf('reminder/served', '12:00'),
    served: runOf('reminder/served', '12:10'),
    unsure: runOf('reminder/unsure', '12:10'),
    idle: runOf('reminder/idle', '12:10'),
    behindJob: '/jobs/invoice',
    behindRun: runOf('invoice/default', '12:10'),
    behindIncident: await incidentOf('invoice'),
    upstreamIncident: await incidentOf('snapshot'),
    slow: await incidentOf('sync'),
    fast: await incidentOf('backup'),
  };
  return { ledger, pages };
}
