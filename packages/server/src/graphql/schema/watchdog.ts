import type { Peers } from '@runledger/rules';
import type { DecisionContext, DecisionStatus } from '../../domain/decisions/decision.ts';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../domain/shared/limits.ts';
import { type DueRuns, dueRuns } from '../../ledger/decisions/due-runs.ts';
import { type DecisionResult, recordDecisions } from '../../ledger/decisions/record-decisions.ts';
import { visibleByJob } from '../../ledger/jobs/read-dependencies.ts';
import { checkIn } from '../../ledger/outages/check-in.ts';
import { builder, describedEnum } from './builder.ts';
import { FindingEnum } from './decision.ts';
import { FEW_ITEMS, UpstreamRunRef } from './dependencies.ts';
import { ActionEnum } from './enums.ts';
import { RunRef } from './refs.ts';

const PeersRef = builder.objectRef<Peers>('Peers').implement({
  description:
    'What a breach is compared with. A cohort or job is left out if it was already in trouble ' +
    'when this cohort was last on time, and has not been on time since.',
  fields: (t) => ({
    controlOnTime: t.exposeBoolean('controlOnTime', {
      nullable: true,
      description: 'Whether the control was on time. Null if it is not among the peers.',
    }),
    cohorts: t.exposeInt('cohorts', {
      description: "The job's cohorts that owed this window, including this one.",
    }),
    silent: t.exposeInt('silent', {
      description: 'How many of those had no outcome by the deadline.',
    }),
    notStarted: t.exposeInt('notStarted', {
      description: 'How many of those had not started by the deadline.',
    }),
    ownWindows: t.exposeBoolean('ownWindows', {
      description: 'Whether each cohort has windows of its own, as on a `within` schedule.',
    }),
    controlSilentElsewhere: t.exposeBoolean('controlSilentElsewhere', {
      description:
        'Whether the control was silent meanwhile in other jobs. Only for a run with no other cohorts.',
    }),
    firstBreach: t.exposeBoolean('firstBreach', {
      description: "Whether this is the cohort's first breach in a row.",
    }),
    silentJobs: t.exposeInt('silentJobs', {
      description:
        'How many other jobs have been silent too, if no worker was heard meanwhile. It is counted ' +
        'only for a silent run that has no other peers.',
    }),
  }),
});

const CircumstancesRef = builder.objectRef<DecisionContext>('Circumstances').implement({
  description: 'What a decision depends on, beyond the run and its version of the job.',
  fields: (t) => ({
    removed: t.exposeBoolean('removed', {
      description: "Whether the run's job or cohort has been removed.",
    }),
    duringOutage: t.exposeBoolean('duringOutage', {
      description: 'Whether an outage of the ledger could have caused the breach.',
    }),
    beforeDefinition: t.exposeBoolean('beforeDefinition', {
      description: 'Whether the window opened before its job, schedule or cohort was defined.',
    }),
    isControl: t.exposeBoolean('isControl', {
      description: "Whether the run's cohort is the experiment's control.",
    }),
    upstream: t.field({
      type: [UpstreamRunRef],
      description: "The run's upstream runs, in the jobs that the key covers.",
      extensions: FEW_ITEMS,
      resolve: ({ upstream }, _, context) => visibleByJob(context, upstream),
    }),
    peers: t.expose('peers', {
      type: PeersRef,
      nullable: true,
      description: 'Null unless the run is a due breach that no earlier rule decides.',
    }),
    resumedAt: t.expose('resumedAt', {
      type: 'DateTime',
      nullable: true,
      description:
        "When the run's cohort was last resumed, or a rollback that may have stopped this run was withdrawn.",
    }),
    earlierBreaches: t.exposeInt('earlierBreaches', {
      description:
        'The number of consecutive breaches before this one since the cohort was last ' +
        "resumed, capped at the job's `tolerance`. A breach that an outage may explain " +
        'counts only if an outage may also explain this one.',
    }),
  }),
});

builder.objectField(RunRef, 'circumstances', (t) =>
  t.field({
    type: CircumstancesRef,
    description: "What a watchdog needs to know to decide this run's breach.",
    resolve: (run, _, { decisionContexts }) => decisionContexts.load(run),
  }),
);

const DueRunsRef = builder.objectRef<DueRuns>('DueRuns').implement({
  description: 'The breaches that a watchdog has to decide.',
  fields: (t) => ({
    now: t.expose('now', { type: 'DateTime', description: "The ledger's current time." }),
    nextDeadline: t.expose('nextDeadline', {
      type: 'DateTime',
      nullable: true,
      description:
        'The next deadline or end of a wait for a report, which is when to ask again. It ' +
        'includes windows whose runs have not been created yet.',
    }),
    runs: t.expose('runs', {
      type: [RunRef],
      description: 'Breaches that have no decision.',
      extensions: { items: 1 }, // The query's cost already counts these through `first`.
    }),
  }),
});

const DecisionInput = builder.inputType('DecisionInput', {
  description: 'A decision, for the ledger to check and record.',
  fields: (t) => ({
    runId: t.id({ required: true, description: 'The id of the run that is a breach.' }),
    runVersion: t.int({
      required: true,
      description: "The run's `version` that the decision is based on.",
    }),
    finding: t.field({ type: FindingEnum, required: true, description: 'What was observed.' }),
    action: t.field({
      type: ActionEnum,
      required: true,
      description: "The action to take. If the ledger's own rules give a softer one, that applies.",
    }),
  }),
});

const DecisionStatusEnum = describedEnum<DecisionStatus>(
  'DecisionStatus',
  'Whether a decision was recorded.',
  {
    RECORDED: 'The decision was stored, and its effects were applied.',
    DUPLICATE: 'The run already has a decision.',
    STALE: "The run's evidence has changed. Query `dueRuns` again.",
    NOT_DUE: 'The run is not a breach, or its decision is waiting for a report in flight.',
  },
);

const DecisionResultRef = builder.objectRef<DecisionResult>('DecisionResult').implement({
  description: 'The result for one decision.',
  fields: (t) => ({
    runId: t.exposeID('runId', { description: "The run's id, as given in the input." }),
    status: t.expose('status', {
      type: DecisionStatusEnum,
      description: 'Whether the decision was recorded.',
    }),
  }),
});

builder.queryField('dueRuns', (t) =>
  t.field({
    type: DueRunsRef,
    description:
      'The breaches that need a decision, oldest deadline first. A full page is shared among ' +
      'jobs. A started run is left out for up to 15s, in case its outcome is in flight.',
    args: {
      first: t.arg.int({
        description: `The most runs to return. Defaults to ${DEFAULT_PAGE_SIZE}. At most ${MAX_PAGE_SIZE}.`,
      }),
    },
    resolve: (_, { first }, context) => dueRuns(context, first),
  }),
);

builder.mutationFields((t) => ({
  recordDecisions: t.field({
    type: [DecisionResultRef],
    description:
      'Checks and stores decisions, and returns their results in the same order. Role: WATCHDOG.',
    args: {
      decisions: t.arg({
        type: [DecisionInput],
        required: true,
        description: `At most ${MAX_PAGE_SIZE} decisions.`,
      }),
    },
    resolve: (_, { decisions }, context) => recordDecisions(context, decisions),
  }),
  checkIn: t.field({
    type: 'DateTime',
    description:
      "Records that a watchdog reached the ledger, and returns the ledger's current time. " +
      'Role: WATCHDOG.',
    args: {
      unreachableFor: t.arg({
        type: 'Duration',
        description:
          'How long the watchdog had been unable to reach the ledger. This may be recorded as ' +
          'an outage.',
      }),
      sinceStart: t.arg.boolean({
        description:
          'True if the watchdog had not reached the ledger since it started, so the outage ' +
          'may have begun earlier.',
      }),
    },
    resolve: (_, args, context) => checkIn(context, args),
  }),
}));
