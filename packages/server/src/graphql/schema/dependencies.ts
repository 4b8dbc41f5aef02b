import type { UpstreamStanding } from '@runledger/rules';
import { isBlocking } from '@runledger/rules';
import DataLoader from 'dataloader';
import type { UpstreamRun } from '../../domain/decisions/upstream.ts';
import {
  readDownstreamJobs,
  readUpstreamJobs,
  readUpstreamRuns,
  type UpstreamJob,
} from '../../ledger/jobs/read-dependencies.ts';
import { runOf } from '../../ledger/runs/read-runs.ts';
import type { Context } from '../context.ts';
import { builder, describedEnum } from './builder.ts';
import { DecisionRef, JobRef, RunRef } from './refs.ts';

/** Reads for all the parents of a field in one request together. */
function batched<Parent, Value>(
  read: (context: Context, parents: readonly Parent[]) => Promise<Value[]>,
): (parent: Parent, args: object, context: Context) => Promise<Value> {
  const loaders = new WeakMap<Context, DataLoader<Parent, Value>>();
  return (parent, _, context) => {
    const loader =
      loaders.get(context) ?? new DataLoader((parents) => read(context, parents), { cache: false });
    loaders.set(context, loader);
    return loader.load(parent);
  };
}

const upstreamRunsOf = batched(readUpstreamRuns);

/** Most jobs run after one job, or none. */
export const FEW_ITEMS = { items: 1 };

const UpstreamStandingEnum = describedEnum<UpstreamStanding>(
  'UpstreamStanding',
  'How an upstream run stands for a run that needs its work. The first six are trouble.',
  {
    FAILED: 'It failed.',
    HALTED: 'Its cohort was rolled back, and neither its work nor a fallback has committed.',
    NOT_STARTED: 'It has not started.',
    UNFINISHED: 'It is running or uncertain.',
    LATE: 'It succeeded after its own deadline.',
    NOT_READY: 'It succeeded only after the run that needs it had failed or reached its deadline.',
    SUCCEEDED: 'It succeeded in time.',
    FALLBACK: 'Its fallback committed.',
    SKIPPED: 'It was skipped.',
    NOT_REQUIRED: 'It is excused for another reason, such as a pause.',
  },
);

export const UpstreamRunRef = builder.objectRef<UpstreamRun>('UpstreamRun').implement({
  description:
    "The run of an upstream job that another run needs: that job's newest window at or before " +
    "the other's, for the same cohort if it has it, and otherwise for all of its cohorts.",
  fields: (t) => ({
    runId: t.exposeID('runId', { description: "The run's id. The run may not be written yet." }),
    job: t.exposeString('job', { description: "The upstream job's name." }),
    cohort: t.exposeString('cohort', { description: "The upstream run's cohort." }),
    window: t.expose('window', { type: 'DateTime', description: "The upstream run's window." }),
    standing: t.expose('standing', { type: UpstreamStandingEnum, description: 'How it stands.' }),
    peerOnTime: t.exposeBoolean('peerOnTime', {
      description: 'Whether it is in trouble, but another cohort that needs it was on time.',
    }),
    blocking: t.boolean({
      description: 'Whether it meets the rule UPSTREAM: it is in trouble, and no peer was on time.',
      resolve: isBlocking,
    }),
    runCount: t.exposeInt('runCount', {
      description: "How many of the job's runs are needed. If several are, this is the worst.",
    }),
  }),
});

const UpstreamJobStatusEnum = describedEnum<UpstreamJob['status']>(
  'UpstreamJobStatus',
  'Whether a name in `after` is that of a job.',
  {
    ACTIVE: 'The job is defined.',
    REMOVED: 'The job was removed, so it owes no more runs.',
    UNKNOWN: 'No job has had this name. Only an inline definition can add such a name.',
  },
);

const UpstreamJobRef = builder.objectRef<UpstreamJob>('UpstreamJob').implement({
  description: 'A job that another runs after.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'The name in `after`.' }),
    status: t.expose('status', { type: UpstreamJobStatusEnum, description: 'Whether it exists.' }),
  }),
});

builder.objectFields(JobRef, (t) => ({
  upstream: t.field({
    type: [UpstreamJobRef],
    description: 'The jobs in its `after` that the key covers.',
    extensions: FEW_ITEMS,
    resolve: (job, _, context) => readUpstreamJobs(context, job),
  }),
  downstream: t.stringList({
    description: 'The names of the jobs that run directly after it, and that the key covers.',
    resolve: batched(readDownstreamJobs),
  }),
}));

builder.objectField(RunRef, 'upstream', (t) =>
  t.field({
    type: [UpstreamRunRef],
    description:
      'Its upstream runs as they stand now: one for each job in `after` that has one, and that ' +
      'the key covers.',
    extensions: FEW_ITEMS,
    resolve: upstreamRunsOf,
  }),
);

builder.objectField(DecisionRef, 'upstream', (t) =>
  t.field({
    type: [UpstreamRunRef],
    description:
      "Its run's `upstream`, if the rule UPSTREAM decided it or it was withdrawn for that reason. " +
      'Otherwise empty.',
    extensions: FEW_ITEMS,
    resolve: async ({ runId, rule, withdrawal }, args, context) =>
      rule === 'UPSTREAM' || withdrawal === 'UPSTREAM'
        ? upstreamRunsOf(await runOf(context, runId), args, context)
        : [],
  }),
);
