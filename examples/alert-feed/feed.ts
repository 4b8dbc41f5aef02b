// Prints incidents and decisions as they happen. RUNLEDGER_URL and RUNLEDGER_KEY select the ledger.
// If a cursor is given as the argument, it first prints the events after that cursor.
import { events, LedgerRefusedError, type EventType, type LedgerEvent } from '@runledger/sdk';

const TYPES: EventType[] = [
  'DECISION_RECORDED',
  'DECISION_WITHDRAWN',
  'INCIDENT_OPENED',
  'INCIDENT_UPDATED',
  'INCIDENT_ACKNOWLEDGED',
  'INCIDENT_RESOLVED',
  'COHORT_FROZEN',
  'COHORT_ROLLED_BACK',
  'COHORT_CLEARED',
  'COHORT_RESUMED',
];

function formatDetail({ type, run, incident, actor, reason }: LedgerEvent): string {
  if (type === 'DECISION_RECORDED' && run?.decision) {
    const { action, finding, enforced, explanation } = run.decision;
    return `${action}${enforced ? '' : ' (shadow)'}: ${run.id} was ${finding}${explanation ? `; ${explanation}` : ''}`;
  }
  if (reason) return `${actor ?? 'the ledger'}: ${JSON.stringify(reason)}`;
  if (!incident) return '';
  return `#${incident.id}, ${incident.failingCount} of ${incident.cohortCount} cohorts failing`;
}

process.on('disconnect', () => process.exit());
console.log('Waiting for incidents and decisions.');

try {
  // `events` reconnects after a broken connection or a ledger restart, without missing any event.
  for await (const event of events({ types: TYPES, after: process.argv[2] })) {
    const { at, type, job, experiment, cohort } = event;
    const subject = job ?? [experiment, cohort].join('/');
    console.log(`${at}  ${type.padEnd(21)}  ${subject}  ${formatDetail(event)}`);
  }
} catch (error) {
  if (!(error instanceof LedgerRefusedError)) throw error;
  console.error(error.message);
  process.exit(1);
}
