// Runs feed.ts against a throwaway ledger, in which a run misses its deadline and then succeeds.
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { startProcess, startSandbox } from '../sandbox.ts';

const FEED = new URL('feed.js', import.meta.url);
const JOB = 'export-orders';

const { url, admin, readerKey } = await startSandbox();
const { latestCursor } = await admin.request<{ latestCursor: string }>('{ latestCursor }');
const feed = startProcess(FEED, [latestCursor], { RUNLEDGER_URL: url, RUNLEDGER_KEY: readerKey });

console.log(`A run of ${JOB} is due within 2 s, and nobody starts it.\n`);
await admin.defineJob({ name: JOB, grace: '2s' });
const window = new Date();
await admin.expectRun({ run: { job: JOB, window } });

for await (const line of createInterface(feed.stdout as Readable)) {
  console.log(`  ${line}`);
  if (line.includes('INCIDENT_RESOLVED')) process.exit(0);
  if (line.includes('INCIDENT_OPENED')) {
    console.log('\nIts worker comes back, and does the work late.\n');
    await admin.report({ job: JOB, window }, (run) => run.count({ orders: 412 }));
  }
}
