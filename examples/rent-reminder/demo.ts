// A nightly job commits, but its call times out. `verify` settles it, and nobody is reminded twice.
import { join } from 'node:path';
import { createLedger, type Counts, type RunIdentity } from '@runledger/sdk';
import { folder, startSandbox } from '../sandbox.ts';
import { Tenancies } from './tenancies.ts';

const JOB = 'rent-reminder';
const COHORTS = ['one-day-ahead', 'three-days-ahead'];

const { url, admin, workerKey } = await startSandbox();
const ledger = createLedger({ url, key: workerKey, onWarning: (text) => console.log(`  ${text}`) });
const tenancies = new Tenancies(join(folder, 'tenancies.sqlite'), COHORTS);

// A real job would say '0 2 * * *'. Here the night falls on the minute in which you run this.
const now = new Date();
await admin.defineJob({
  name: JOB,
  experiment: 'reminder-timing',
  cohorts: COHORTS,
  schedule: { cron: `${now.getUTCMinutes()} ${now.getUTCHours()} * * *`, timezone: 'UTC' },
  grace: '30m',
});

/** For one cohort the database commits, and its answer is lost on the way back. */
function queueOverBadNetwork(run: RunIdentity): Counts {
  const counts = tenancies.queueReminders(run);
  if (run.cohort !== 'three-days-ahead') return counts;
  throw Object.assign(new Error('The database did not answer.'), { code: 'ETIMEDOUT' });
}

/** What the scheduler calls. Both cohorts get the same window, code and data, so they compare. */
async function nightlyJob(): Promise<void> {
  await ledger.reportCohorts(
    {
      job: JOB,
      revision: 'v14',
      snapshot: `tenancies-${now.toISOString().slice(0, 10)}`,
      verify: ({ id }) => tenancies.findCommit(id),
    },
    (run) => run.count(queueOverBadNetwork(run)),
  );
}

async function showLedger(): Promise<void> {
  console.log('\nThe ledger holds:');
  for (const cohort of COHORTS) {
    for (const run of (await ledger.runs({ job: JOB, cohort })).runs) {
      const outcome = run.counts ? JSON.stringify(run.counts) : run.errorCode;
      const cells = [run.state, run.health, run.revision, run.snapshot, outcome];
      console.log(`  ${cohort.padEnd(16)}  ${cells.join('  ')}`);
    }
  }
}

console.log('The nightly job runs. One cohort commits, and then its call times out.');
await nightlyJob();
await showLedger();

console.log(
  '\nThe scheduler tries again, and `verify` looks for the commit before any work starts.',
);
await nightlyJob();
await showLedger();

const { reminders, tenants } = tenancies.tally();
console.log(`\n${reminders} reminders went to ${tenants} tenants: ${reminders - tenants} repeats.`);
process.exit(0);
