import { fetchAllPages, request } from '../api.ts';
import { clientCommand, type PrintOptions } from '../client-command.ts';
import { AuditDocument, type AuditEntryFragment, type EventType } from '../generated/graphql.ts';
import { parseTime } from '../input/time.ts';
import { print } from '../output/print.ts';
import { table } from '../output/table.ts';
import { formatUtc } from '../output/time.ts';

interface Options extends PrintOptions {
  job?: string;
  experiment?: string;
  actor?: string;
  since?: Date;
}

const ACTIONS: Partial<Record<EventType, string>> = {
  JOB_DEFINED: 'defined',
  JOB_REMOVED: 'removed',
  COHORT_ADDED: 'added a cohort',
  COHORT_REMOVED: 'removed a cohort',
  JOBS_PAUSED: 'paused',
  PAUSE_ENDED: 'unpaused',
  COHORT_FROZEN: 'froze',
  COHORT_ROLLED_BACK: 'rolled back',
  COHORT_RESUMED: 'resumed',
  TRIAL_STARTED: 'started a trial',
  TRIAL_FAILED: 'failed a trial',
  RUN_RESOLVED: 'resolved',
  RUN_SKIPPED: 'skipped',
  INCIDENT_ACKNOWLEDGED: 'acknowledged',
  CHANNEL_REMOVED: 'removed a channel',
  TARGET_REMOVED: 'removed a target',
  KEY_CREATED: 'created a key',
  KEY_REVOKED: 'revoked a key',
};

/** The ledger gives such a skip its kind as a reason, although no operator was involved. */
const isUnusedAttempt = ({ type, reason, run }: AuditEntryFragment): boolean =>
  type === 'RUN_SKIPPED' &&
  (run?.attempts ?? []).some(
    ({ elsewhere, cancelled }) =>
      (elsewhere && reason === 'ELSEWHERE') || (cancelled && reason === 'CANCELLED'),
  );

const isChangeOfCohorts = (type: EventType): boolean =>
  type === 'COHORT_ADDED' || type === 'COHORT_REMOVED';

/** Workers and watchdogs also cause run and cohort events, but they give no reason. */
const isAudited = (entry: AuditEntryFragment): boolean =>
  entry.reason === null
    ? isChangeOfCohorts(entry.type) || !/^(RUN|COHORT)_/.test(entry.type)
    : !isUnusedAttempt(entry);

/** The ledger itself resumes a cohort that passes its trial, so that event has no actor. */
const actionOf = ({ type, actor }: AuditEntryFragment): string | undefined =>
  type === 'COHORT_RESUMED' && actor === null ? 'passed a trial' : ACTIONS[type];

function subjectOf({
  type,
  incident,
  run,
  job,
  experiment,
  cohort,
}: AuditEntryFragment): string | null {
  if (type === 'INCIDENT_ACKNOWLEDGED' && incident) return `incident ${incident.id}`;
  if (isChangeOfCohorts(type)) return [job, cohort].join('/');
  return run?.id ?? job ?? (experiment && cohort && `${experiment}/${cohort}`);
}

export const auditCommand = clientCommand(
  'audit',
  'List what operators did, oldest first, with who and why.',
  'audit --experiment loyalty --since 2027-06-01T00:00Z',
)
  .option('--job <name>', 'only entries that name this job')
  .option('--experiment <name>', 'only entries that name this experiment')
  .option('--actor <name>', 'only actions taken with a key of this name')
  .option('--since <time>', 'only from this time on', parseTime)
  .action(async (options: Options) => {
    const { job, experiment, actor, since = new Date(0) } = options;
    const filter = { job, experiment, types: Object.keys(ACTIONS) as EventType[] };
    const entries = await fetchAllPages(
      (after) => request(AuditDocument, { filter, after }),
      (entry) =>
        isAudited(entry) &&
        new Date(entry.at) >= since &&
        (actor === undefined || entry.actor === actor),
    );
    const lines = table(
      entries,
      {
        TIME: ({ at }) => formatUtc(at),
        ACTOR: (entry) => entry.actor,
        ACTION: actionOf,
        SUBJECT: subjectOf,
        REASON: ({ reason }) => reason,
      },
      'No audit entries match.',
    );
    const data = entries.map((entry) => ({ ...entry, run: entry.run && { id: entry.run.id } }));
    print(options, data, lines);
  });
