import type { Database } from '../world/database.ts';

type Row<Texts extends string, Numbers extends string> = Readonly<
  Record<Texts, string> & Record<Numbers, number>
>;

export type Run = Row<
  'id' | 'job' | 'cohort' | 'state',
  'window' | 'deadline' | 'policyVersion'
> & {
  readonly opensAt: number;
  readonly excuse: string | null;
  readonly fallbackState: string | null;
  readonly errorCode: string | null;
  readonly finishedAt: number | null;
};
export type Attempt = Row<
  'runId' | 'key' | 'state',
  'number' | 'recordedAt' | 'isResolved' | 'isFallback'
> & {
  readonly errorCode: string | null;
  readonly revision: string | null;
  readonly counts: Readonly<Record<string, number>> | null;
  readonly finishedAt: number | null;
};
export type Decision = Row<
  'runId' | 'finding' | 'action' | 'observedState' | 'rule',
  'seq' | 'enforced' | 'tolerated' | 'observedAt'
> & {
  readonly holdId: number | null;
  readonly withdrawal: string | null;
};
export type JobVersion = Row<
  'job' | 'actor' | 'mode' | 'onBreach' | 'onWidespread',
  'version' | 'createdAt' | 'grace' | 'lease' | 'tolerance' | 'advanceAfter'
> & {
  readonly cohorts: readonly string[];
  readonly experiment: string | null;
  readonly control: string | null;
  /** A simulated job runs after one other at most. */
  readonly upstream: string | null;
  readonly revision: string | null;
  /** Exactly one of `period` and `within` is set. */
  readonly period: number | null;
  readonly within: number | null;
};
export type Hold = Row<'experiment' | 'cohort' | 'signal', 'id' | 'startedAt' | 'cleared'> & {
  /** Null for an operator's hold. */
  readonly runId: string | null;
  readonly rule: string | null;
  readonly withdrawal: string | null;
  readonly endedAt: number | null;
  readonly trialStartedAt: number | null;
  readonly trialEndedAt: number | null;
};
export type Pause = Row<'jobs', 'startsAt' | 'endsAt'>;
export type Outage = Row<'cause', 'startedAt' | 'endedAt'>;
export type Incident = Row<'job', 'id' | 'openedAt' | 'cohortCount' | 'failingCount'> & {
  readonly resolvedAt: number | null;
  readonly affected: number;
  readonly failing: number;
};
export type TargetCohort = Row<'cohort', 'rolledBack' | 'confirmed'>;
export type Delivery = Row<'id' | 'type' | 'thread' | 'channel' | 'state', 'seq'>;

const nameOf = (id: string) => `(select name from names where id = ${id})`;
const NAME_ID = '(select id from names where name = ?)';
const [JOB, COHORT] = [nameOf('job_id'), nameOf('cohort_id')];
const RUN_ID = `${JOB} || '/' || ${COHORT} || '/' || strftime('%Y-%m-%dT%H:%M:%fZ', window_at / 1000.0, 'unixepoch')`;
const STATE_NAME = `'["SCHEDULED","SUCCEEDED","RUNNING","FAILED","UNCERTAIN","SKIPPED"]' ->> state`;

/** A key is stored as its text, except that a UUID at its end is a zero byte and 16 bytes. */
const storedKey = (key: string) => {
  const [, text = key, uuid] = /^(.*)([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/.exec(key) ?? [];
  return Buffer.from(text).toString('hex') + (uuid ? `00${uuid.replaceAll('-', '')}` : '');
};

function withReadableKey(attempt: Attempt): Attempt {
  const bytes = Buffer.from(attempt.key, 'hex');
  if (bytes.at(-17) !== 0) return { ...attempt, key: String(bytes) };
  const uuid = bytes
    .toString('hex')
    .slice(-32)
    .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  return { ...attempt, key: String(bytes.subarray(0, -17)) + uuid };
}

const RUN_COLUMNS = `${RUN_ID} id, ${JOB} job, ${COHORT} cohort, ${STATE_NAME} state,
  window_at window, opens_at opensAt, deadline, excuse,
  policy_version policyVersion, finished_at finishedAt, error_code errorCode,
  fallback_state fallbackState`;
const ATTEMPT_COLUMNS = `${RUN_ID} runId, hex(attempt_key) key, number, ${STATE_NAME} state, recorded_at recordedAt,
  finished_at finishedAt, error_code errorCode, revision, counts, resolution is not null isResolved,
  fallback isFallback`;
const JSON_COLUMNS = ['cohorts', 'counts'];

/** Reads the ledger's database with queries of its own, and only between transactions. */
export class DatabaseReader {
  readonly run;
  readonly runsOf;
  readonly attempt;
  readonly decisions;
  readonly versionsAfter;
  readonly holds;
  readonly pauses;
  readonly outages;
  readonly incidents;
  readonly targetCohorts;
  readonly snapshot;

  constructor(private readonly db: Database) {
    const run = this.query<Run>(
      `select ${RUN_COLUMNS} from runs where window_at = ? and job_id = ${NAME_ID} and cohort_id = ${NAME_ID}`,
    );
    this.run = (id: string) => {
      const [job, cohort, window] = id.split('/');
      return run(Date.parse(window!), job, cohort);
    };
    this.runsOf = this.query<Run>(
      `select ${RUN_COLUMNS} from runs where job_id = ${NAME_ID} order by window_at`,
    );
    const attempt = this.query<Attempt>(
      `select ${ATTEMPT_COLUMNS} from attempts where job_id = ${NAME_ID} and attempt_key = unhex(?)`,
    );
    this.attempt = (job: string, key: string) => attempt(job, storedKey(key)).map(withReadableKey);
    this.decisions = this.query<Decision>(
      `select ${RUN_ID} runId, seq, finding, action, enforced, tolerated, rule, hold_id holdId, withdrawal,
         observed_state observedState, observed_at observedAt
       from decisions order by seq`,
    );
    this.versionsAfter = this.query<JobVersion>(
      `select job, version, actor, created_at createdAt, grace, lease, tolerance, mode, on_breach onBreach,
         advance_after advanceAfter, after_jobs ->> 0 upstream,
         on_widespread onWidespread, experiment, control, revision, schedule ->> 'within' within,
         (select json_group_array(cohort order by first_version, position) from memberships
           where job = policies.job and first_version <= version
             and (end_version is null or end_version > version)) cohorts,
         coalesce(schedule ->> 'every', substr(schedule ->> 'cron', 3, 1) * 1000) period
       from policies order by rowid limit -1 offset ?`,
    );
    this.holds = this.query<Hold>(
      `select id, experiment, cohort, signal, ${RUN_ID} runId, started_at startedAt, ended_at endedAt,
         cleared, rule, withdrawal, trial_started_at trialStartedAt, trial_ended_at trialEndedAt
       from holds`,
    );
    this.pauses = this.query<Pause>(
      'select jobs, starts_at startsAt, ends_at endsAt from pauses where not cancelled',
    );
    this.outages = this.query<Outage>(
      'select started_at startedAt, ended_at endedAt, cause from outages',
    );
    this.targetCohorts = this.query<TargetCohort>(
      'select cohort, rolled_back rolledBack, confirmed from target_cohorts',
    );

    const runs = this.query<Run>(`select ${RUN_COLUMNS} from runs order by window_at`);
    const attempts = this.query<Attempt>(`select ${ATTEMPT_COLUMNS} from attempts`);
    this.incidents = this.query<Incident>(
      `select id, job, opened_at openedAt, resolved_at resolvedAt, cohort_count cohortCount,
         failing_count failingCount,
         (select count(*) from affected_cohorts where incident = id) affected,
         (select count(*) from affected_cohorts where incident = id and status = 'FAILING') failing
       from incidents`,
    );
    const deliveries = this.query<Delivery>(
      `select seq, id, type, deliveries.thread, channel, state
       from deliveries join notifications using (seq) order by seq`,
    );
    this.snapshot = () => ({
      runs: runs(),
      attempts: attempts().map(withReadableKey),
      decisions: this.decisions(),
      incidents: this.incidents(),
      deliveries: deliveries(),
    });
  }

  /** Prepares a query. It fetches all rows as one JSON string, which is several times faster. */
  private query<Result>(sql: string) {
    const fields = this.db
      .columnsOf(sql)
      .map((name) => `'${name}', ${JSON_COLUMNS.includes(name) ? `json(${name})` : `"${name}"`}`);
    const asJson = `select json_group_array(json_object(${fields.join()})) rows from (${sql})`;
    return (...values: unknown[]): Result[] => {
      if (this.db.inTransaction) throw new Error('The model would read uncommitted data.');
      return JSON.parse(this.db.query(asJson, values)[0].rows);
    };
  }
}

export interface Snapshot {
  readonly runs: readonly Run[];
  readonly attempts: readonly Attempt[];
  readonly decisions: readonly Decision[];
  readonly incidents: readonly Incident[];
  readonly deliveries: readonly Delivery[];
}
