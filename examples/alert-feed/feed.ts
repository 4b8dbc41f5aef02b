// Prints incidents and decisions as they happen, on the ledger of RUNLEDGER_URL and RUNLEDGER_KEY.
// Given a cursor as its argument, it first catches up from there.
import { events, LedgerRefusedError, type EventType, type LedgerEvent } from '@runledger/sdk';

const TYPES: EventType[] = [
  'DECISION_RECORDED',
  'INCIDENT_OPENED',
  'INCIDENT_UPDATED',
  'INCIDENT_ACKNOWLEDGED',
  'INCIDENT_RESOLVED',
  'COHORT_FROZEN',
  'COHORT_ROLLED_BACK',
  'COHORT_CLEARED',
  'COHORT_RESUMED',
];

function detailOf({ type, run, incident, actor, reason }: LedgerEvent): string {
  if (type === 'DECISION_RECORDED' && run?.decision) {
    const { action, finding, enforced } = run.decision;
    return `${action}${enforced ? '' : ' (shadow)'}: ${run.id} was ${finding}`;
  }
  if (reason) return `${actor ?? 'the ledger'}: ${JSON.stringify(reason)}`;
  if (!incident) return '';
  return `#${incident.id}, ${incident.failingCount} of ${incident.cohortCount} cohorts failing`;
}

process.on('disconnect', () => process.exit());
console.log('Waiting for incidents and decisions.');

try {
  // The loop outlives broken connections and restarts of the ledger, and misses nothing.
  for await (const event of events({ types: TYPES, after: process.argv[2] })) {
    const { at, type, job, experiment, cohort } = event;
    const subject = job ?? [experiment, cohort].join('/');
    console.log(`${at}  ${type.padEnd(21)}  ${subject}  ${detailOf(event)}`);
  }
} catch (error) {
  if (!(error instanceof LedgerRefusedError)) throw error;
  console.error(error.message);
  process.exit(1);
}
