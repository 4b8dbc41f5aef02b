import {
  readShadowReport,
  type RuleCount,
  type ShadowCounts,
} from '../../ledger/decisions/read-shadow.ts';
import { builder } from './builder.ts';
import { RuleEnum } from './decision.ts';
import { connectionOf, pageArgs } from './pages.ts';

const RuleTallyRef = builder.objectRef<RuleCount>('RuleTally').implement({
  description: 'Counts of the decisions that one rule made.',
  fields: (t) => ({
    rule: t.expose('rule', {
      type: RuleEnum,
      nullable: true,
      description: 'Null for decisions that version 0.1.0 stored.',
    }),
    count: t.exposeInt('count', { description: 'The number of decisions, withdrawn or not.' }),
    withdrawn: t.exposeInt('withdrawn', { description: 'How many of them were withdrawn.' }),
  }),
});

const ShadowTallyRef = builder.objectRef<ShadowCounts>('ShadowTally').implement({
  description: 'Counts of the decisions that were made in shadow mode, for one cohort of one job.',
  fields: (t) => ({
    job: t.exposeString('job', { description: "The job's name." }),
    cohort: t.exposeString('cohort', { description: "The cohort's name." }),
    alerts: t.exposeInt('alerts', { description: 'The number of ALERT decisions that stand.' }),
    freezes: t.exposeInt('freezes', { description: 'The number of FREEZE decisions that stand.' }),
    rollbacks: t.exposeInt('rollbacks', {
      description:
        'The number of ROLLBACK decisions that stand. In ENFORCE mode, the first would have ' +
        'halted the cohort.',
    }),
    withdrawn: t.exposeInt('withdrawn', {
      description:
        'The number of decisions that were withdrawn. `alerts`, `freezes` and `rollbacks` leave ' +
        'them out.',
    }),
    withdrawnRollbacks: t.exposeInt('withdrawnRollbacks', {
      description: 'How many of the withdrawn decisions were rollbacks.',
    }),
    byRule: t.expose('byRule', {
      type: [RuleTallyRef],
      description: 'The rules that decided, in the order in which the rules are tried.',
      extensions: { items: 3 },
    }),
    firstRollbackWindow: t.expose('firstRollbackWindow', {
      type: 'DateTime',
      nullable: true,
      description: 'The window of the first ROLLBACK decision that stands.',
    }),
    lastWindow: t.expose('lastWindow', {
      type: 'DateTime',
      description: 'The window of the newest breach.',
    }),
  }),
});
const ShadowTallyConnection = connectionOf(ShadowTallyRef);

builder.queryField('shadowReport', (t) =>
  t.field({
    type: ShadowTallyConnection,
    description: 'What shadow mode would have done, by job and cohort.',
    args: {
      job: t.arg.string({ description: 'Only this job.' }),
      experiment: t.arg.string({ description: 'Only this experiment.' }),
      since: t.arg({ type: 'DateTime', description: 'Only windows at or after this time.' }),
      ...pageArgs(t.arg),
    },
    extensions: { cost: 10_000 },
    resolve: (_, { first, after, ...filter }, context) =>
      readShadowReport(context, filter, { first, after }),
  }),
);
