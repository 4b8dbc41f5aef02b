// Five nights of an experiment: a bad revision is rolled back, a fallback serves its tenants, and
// the fix passes a trial. This file does what the scheduler and the operator would do.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createLedger } from '@runledger/sdk';
import { sandboxFolder, startSandbox } from '../sandbox.ts';
import { Tenancies } from './tenancies.ts';
import { type Release, REMINDER_JOB, SNAPSHOT_JOB, Worker } from './worker.ts';

const EXPERIMENT = 'reminder-wording';
const COHORTS = ['control', 'friendly', 'firm'];
const GRACE = '8s';

const { url, admin, workerKey } = await startSandbox();
const tenancies = new Tenancies(join(sandboxFolder, 'tenancies.sqlite'), COHORTS);

/** Each cohort is named after its wording. */
const healthyRelease = (revision: string): Release => ({
  revision,
  remind: (run) => run.count(tenancies.queueReminders(run, run.cohort)),
});

const onBadNetwork = ({ revision, remind }: Release): Release => ({
  revision,
  async remind(run) {
    await remind(run);
    if (run.cohort !== 'friendly') return;
    throw Object.assign(new Error('The database did not answer.'), { code: 'ETIMEDOUT' });
  },
});

const withBrokenTemplate = ({ revision, remind }: Release): Release => ({
  revision,
  remind(run) {
    if (run.cohort !== 'firm') return remind(run);
    throw Object.assign(new Error('The template does not compile.'), { code: 'BAD_TEMPLATE' });
  },
});

const ledger = createLedger({ url, key: workerKey, onWarning: (text) => console.log(`  ${text}`) });
const worker = new Worker(ledger, tenancies, healthyRelease('v14'));

// Real jobs would have `schedule: { cron: '0 2 * * *' }`. These have none, so that the demo can
// begin each night without waiting for it.
await admin.defineJob({ name: SNAPSHOT_JOB, grace: GRACE });
await admin.defineJob({
  name: REMINDER_JOB,
  experiment: EXPERIMENT,
  cohorts: COHORTS,
  grace: GRACE,
  after: [SNAPSHOT_JOB],
  advanceAfter: 2,
});
const { latestCursor } = await admin.request<{ latestCursor: string }>('{ latestCursor }');
void worker.serveFailedNights(latestCursor);

async function runNight(announcement: string, release: Release): Promise<string> {
  console.log(`\n${announcement}`);
  const night = new Date().toISOString();
  worker.release = release;
  await worker.takeSnapshot(night);
  await worker.sendReminders(night);
  await showNight(night);
  return night;
}

async function showNight(night: string): Promise<void> {
  const { runs } = await admin.runs({ job: REMINDER_JOB, window: night });
  for (const cohort of COHORTS) {
    const attempt = runs.find((run) => run.cohort === cohort)?.attempts.at(-1);
    const cells = [
      cohort,
      `${attempt?.revision ?? ''} ${attempt?.fallback ? 'fallback' : 'work'} ${attempt?.state ?? ''}`,
      `sent: ${tenancies.wordingSent(night, cohort) ?? 'nothing'}`,
      `gate: ${(await admin.gate(EXPERIMENT, cohort)).signal}`,
    ];
    const widths = [10, 24, 16];
    console.log(`  ${cells.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join('')}`);
  }
}

async function waitForFallback(night: string): Promise<void> {
  const filter = { job: REMINDER_JOB, cohort: 'firm', window: night };
  while ((await admin.runs(filter)).runs[0]?.fallbackState !== 'SUCCEEDED') await sleep(100);
}

const first = await runNight(
  'Night 1. One cohort commits, and then its call times out.',
  onBadNetwork(healthyRelease('v14')),
);
console.log('The scheduler tries again. `verify` finds the commit, so the work is not repeated.');
await worker.sendReminders(first);
await showNight(first);

const broken = withBrokenTemplate(healthyRelease('v15'));
const second = await runNight('Night 2. v15 is deployed, and breaks the firm wording.', broken);
console.log('At the deadline that cohort is rolled back, and a listener calls its fallback.');
await waitForFallback(second);
await showNight(second);

await runNight('Night 3. The fallback runs in place of the work.', broken);

await admin.resumeCohorts({
  experiment: EXPERIMENT,
  all: true,
  trial: true,
  reason: 'Fixed in v16.',
});
await runNight(
  'Night 4. The fix is on trial: the work runs, but the signal stays ROLLBACK.',
  healthyRelease('v16'),
);
await runNight('Night 5. A second run on time passes the trial.', healthyRelease('v16'));

const { owed, repeated, missed } = tenancies.audit();
console.log(`\n${owed} reminders were owed: ${repeated} were repeated, and ${missed} were missed.`);
process.exit(0);
