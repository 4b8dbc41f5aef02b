import type { Finding, Rule } from '@runledger/rules';
import { WITHDRAWAL_REASONS } from '../../domain/decisions/withdrawal.ts';
import { readDecisions, runOf } from '../../ledger/runs/read-runs.ts';
import { builder, describedEnum } from './builder.ts';
import { ActionEnum, RunStateEnum } from './enums.ts';
import { connectionOf, pageArgs } from './pages.ts';
import { DecisionRef, RunRef } from './refs.ts';

export const FindingEnum = describedEnum<Finding>('Finding', 'What was observed, not why.', {
  NOT_STARTED: 'No attempt was reported.',
  UNFINISHED: 'The run was running or uncertain.',
  FAILED: "The run's newest attempt had failed.",
  FINISHED_LATE: 'The run succeeded after its deadline.',
});

export const RuleEnum = describedEnum<Rule>(
  'DecisionRule',
  "The rules that decide a breach. The first that applies decides, and the job's `onBreach` caps the action.",
  {
    NO_EXPERIMENT: 'The job is in no experiment. ALERT.',
    REMOVED: 'The job or cohort has been removed. ALERT.',
    BEFORE_RESUME: 'The window opened before the cohort was last resumed. ALERT.',
    TOLERATED: "The breach is within the job's `tolerance`. ALERT.",
    BEFORE_DEFINITION: 'The window opened before its job, schedule or cohort was defined. ALERT.',
    CONTROL: "The cohort is the experiment's control. FREEZE.",
    UPSTREAM: 'A job that this one runs after is in trouble. FREEZE.',
    OUTAGE: 'An outage of the ledger could have caused the breach. FREEZE.',
    WIDESPREAD: "The cohort's peers are in trouble too. The job's `onWidespread`.",
    ISOLATED: 'No other rule applies. ROLLBACK.',
  },
);

DecisionRef.implement({
  description:
    'The decision for one breach. It is never rewritten, but it is marked as withdrawn if later ' +
    'evidence disproves it.',
  fields: (t) => ({
    run: t.field({
      type: RunRef,
      description: 'The run as it is now.',
      resolve: ({ runId }, _, context) => runOf(context, runId),
    }),
    finding: t.expose('finding', { type: FindingEnum, description: 'What was observed.' }),
    action: t.expose('action', { type: ActionEnum, description: 'What was decided.' }),
    rule: t.expose('rule', {
      type: RuleEnum,
      nullable: true,
      description: 'The rule that applied. Null on a decision stored by the first release.',
    }),
    explanation: t.exposeString('explanation', {
      nullable: true,
      description: 'What was observed that made the rule apply, as a clause.',
    }),
    withdrawnAt: t.expose('withdrawnAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When later evidence disproved it. Its hold ends unless it has other grounds.',
    }),
    withdrawalReason: t.string({
      nullable: true,
      description: 'Why it was withdrawn, as a sentence.',
      resolve: ({ withdrawal }) => withdrawal && WITHDRAWAL_REASONS[withdrawal],
    }),
    enforced: t.exposeBoolean('enforced', { description: 'False in shadow mode.' }),
    duringOutage: t.exposeBoolean('duringOutage', {
      description: 'Whether an outage of the ledger could have caused the breach.',
    }),
    tolerated: t.exposeBoolean('tolerated', {
      description: "Whether the breach was within the job's `tolerance`.",
    }),
    observedState: t.expose('observedState', {
      type: RunStateEnum,
      description: "The run's state when the decision was made.",
    }),
    observedAt: t.expose('observedAt', {
      type: 'DateTime',
      description: 'When the decision was made. Never before the deadline.',
    }),
    policyVersion: t.exposeInt('policyVersion', {
      description: 'The version of the job that applied to the run.',
    }),
    experiment: t.exposeString('experiment', {
      nullable: true,
      description: 'The experiment in that version of the job.',
    }),
    actor: t.exposeString('actor', { description: "The name of the watchdog's key." }),
  }),
});

const DecisionFilter = builder.inputType('DecisionFilter', {
  description: 'Every field that is given must match.',
  fields: (t) => ({
    job: t.string({ description: "The job's name." }),
    cohort: t.string({ description: "The cohort's name." }),
    experiment: t.string({ description: "The experiment's name." }),
    action: t.field({ type: [ActionEnum], description: 'Any of these actions.' }),
    enforced: t.boolean({
      description: "Whether the decision took effect. Pass false to list shadow mode's decisions.",
    }),
  }),
});

const DecisionConnection = connectionOf(DecisionRef);

builder.queryField('decisions', (t) =>
  t.field({
    type: DecisionConnection,
    description: 'Decisions, newest first.',
    args: {
      filter: t.arg({ type: DecisionFilter, description: 'Which decisions to list.' }),
      ...pageArgs(t.arg),
    },
    resolve: (_, { filter, ...page }, context) => readDecisions(context, filter ?? {}, page),
  }),
);
