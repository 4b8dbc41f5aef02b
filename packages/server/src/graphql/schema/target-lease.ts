import {
  leaseTargets,
  refreshTargetLease,
  type TargetLease,
  type WantedExperiment,
} from '../../ledger/targets/lease-targets.ts';
import { registerTarget } from '../../ledger/targets/register-targets.ts';
import { reportTarget } from '../../ledger/targets/report-target.ts';
import { builder } from './builder.ts';
import { TARGET_DESCRIPTIONS as ABOUT } from './target.ts';

const LEASE_VERSION = 'The version of the lease.';

const WantedExperimentRef = builder.objectRef<WantedExperiment>('WantedExperiment').implement({
  description: 'The cohorts of one experiment that must be off in a target.',
  fields: (t) => ({
    name: t.exposeString('name', { description: "The experiment's name." }),
    rolledBack: t.exposeStringList('rolledBack', {
      description: 'Every cohort with an active rollback, even if it is on trial or was removed.',
    }),
    unconfirmed: t.exposeStringList('unconfirmed', {
      description: 'Those of `rolledBack` that the target has not confirmed.',
    }),
  }),
});

const TargetLeaseRef = builder.objectRef<TargetLease>('TargetLease').implement({
  description: 'The whole wanted state of a target, and the right to apply it for 25 seconds.',
  fields: (t) => ({
    name: t.exposeString('name', { description: ABOUT.name }),
    version: t.exposeFloat('version', {
      description: 'A whole number that is higher for each lease of the target.',
    }),
    experiments: t.expose('experiments', {
      type: [WantedExperimentRef],
      description: "Each of the target's `experiments` and `keptExperiments`.",
    }),
  }),
});

const TargetInput = builder.inputType('TargetInput', {
  description: 'A target that a watchdog can write to.',
  fields: (t) => ({
    name: t.string({ required: true, description: ABOUT.name }),
    description: t.string({
      description: `${ABOUT.description} If it changes, every rollback must be confirmed again.`,
    }),
    experiments: t.stringList({ required: true, description: `${ABOUT.experiments} At most 100.` }),
    recheckEvery: t.field({
      type: 'Duration',
      description: 'How often to check it while nothing changes. Defaults to 30s.',
    }),
  }),
});

const TargetReportInput = builder.inputType('TargetReportInput', {
  description: 'The result of a lease.',
  fields: (t) => ({
    name: t.string({ required: true, description: ABOUT.name }),
    version: t.float({ required: true, description: LEASE_VERSION }),
    error: t.string({
      description: 'Why the target lacks the wanted state. Leave it out to confirm that state.',
    }),
    retryAfter: t.field({
      type: 'Duration',
      description: 'With `error`: how long the target asked the watchdog to wait.',
    }),
    drifted: t.boolean({
      description:
        'With `error`: the target was seen to serve a cohort whose rollback it had confirmed. ' +
        'All of its rollbacks then count as unconfirmed.',
    }),
  }),
});

builder.mutationFields((t) => ({
  registerTarget: t.string({
    description:
      "Registers a target, so that its experiments' rollbacks wait for its confirmation, and " +
      'returns its name. A ledger has at most 100. Role: WATCHDOG.',
    args: {
      target: t.arg({ type: TargetInput, required: true, description: 'The target.' }),
      checkNow: t.arg.boolean({ description: 'Make it due at once, as after a change of token.' }),
    },
    resolve: async (_, { target, checkNow }, context) =>
      (await registerTarget(context, target, checkNow ?? false)).name,
  }),
  leaseTargets: t.field({
    type: [TargetLeaseRef],
    description:
      'Leases those of the targets that have a change to apply or are due for a check, and that ' +
      'no other watchdog is working on. Role: WATCHDOG.',
    args: {
      targets: t.arg({
        type: [TargetInput],
        required: true,
        description: 'At most 100 targets, as they were registered.',
      }),
      watchdog: t.arg.id({
        required: true,
        description: 'Unique to the calling process. It may take its own lease again at once.',
      }),
    },
    resolve: (_, { targets, watchdog }, context) => leaseTargets(context, targets, watchdog),
  }),
  refreshTargetLease: t.field({
    type: TargetLeaseRef,
    nullable: true,
    description:
      'Exchanges a lease for one with the newest wanted state. Null if the lease was lost. ' +
      'Role: WATCHDOG.',
    args: {
      target: t.arg({ type: TargetInput, required: true, description: 'The target.' }),
      version: t.arg.float({ required: true, description: LEASE_VERSION }),
    },
    resolve: (_, { target, version }, context) => refreshTargetLease(context, target, version),
  }),
  reportTarget: t.boolean({
    description:
      'Ends a lease with its result. Returns false, and confirms nothing, if the lease was lost. ' +
      'Role: WATCHDOG.',
    args: { input: t.arg({ type: TargetReportInput, required: true, description: 'The result.' }) },
    resolve: (_, { input }, context) => reportTarget(context, input),
  }),
}));
