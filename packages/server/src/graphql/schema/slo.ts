import type { FieldMap, ObjectFieldBuilder } from '@pothos/core';
import type { SloFigures } from '../../domain/slo/slo.ts';
import {
  readSlo,
  recentFigures,
  type Slo,
  sloFigures,
  type SloPart,
  sloParts,
} from '../../ledger/slo/read-slo.ts';
import { builder, type Types } from './builder.ts';
import { connectionOf, pageArgs } from './pages.ts';

/** The cost of a field that scans a range of runs. */
export const SCAN_COST = { cost: 20_000 };

export const rangeArgs = builder.args((arg) => ({
  job: arg.string({ required: true, description: "The job's name." }),
  cohort: arg.string({ description: 'Only this cohort.' }),
  revision: arg.string({ description: 'Only runs of this revision.' }),
  from: arg.field({
    type: 'DateTime',
    description: 'Windows at or after this time. Defaults to 30 days before `to`.',
  }),
  to: arg.field({
    type: 'DateTime',
    description: 'Windows before this time. Defaults to now.',
  }),
}));

const COUNT_DESCRIPTIONS = {
  expected: 'Runs that were required and are no longer pending: `onTime` plus `missed`.',
  onTime: 'Runs that succeeded by their deadline.',
  missed: 'Runs that use up the error budget: `late` plus `overdue` plus `inGaps`.',
  late: 'Runs that succeeded after their deadline.',
  overdue: 'Runs that are past their deadline and have not succeeded.',
  inGaps: 'Runs that were lost to a long outage, and are recorded only as a count.',
  inOutages: 'The late and overdue runs that an outage may explain. They still count as missed.',
  pending: 'Runs whose deadline has not passed. They are not part of `expected`.',
  excused: 'Runs that were not required. They are not part of `expected`.',
  halted:
    'The excused runs whose work a rollback stopped or kept from starting. Show it beside `ratio`, ' +
    'which leaves them out. A run that failed by itself is missed, even if a rollback followed.',
  excusedAfterDecision: 'Runs that were excused after a decision had been recorded for them.',
  retried: 'Runs with more than one attempt.',
  retries: 'Attempts after the first.',
  budget: 'The error budget: how many misses the target allows.',
};

const RATIO_DESCRIPTIONS = {
  ratio: '`onTime` divided by `expected`.',
  ratioOutsideOutages: 'Like `ratio`, but leaving out the runs in `inOutages` and `inGaps`.',
  budgetRemaining: 'The share of the budget that is left. Negative once it is overspent.',
  burnRate:
    'The miss rate divided by the rate that the target allows. Above 1, the budget will run out.',
};

function figureFields<Parent extends SloFigures>(t: ObjectFieldBuilder<Types, Parent>): FieldMap {
  const names = <Table extends object>(table: Table): (keyof Table)[] =>
    Object.keys(table) as (keyof Table)[];
  return Object.fromEntries([
    ...names(COUNT_DESCRIPTIONS).map(
      (name) =>
        [
          name,
          t.float({ description: COUNT_DESCRIPTIONS[name], resolve: (figures) => figures[name] }),
        ] as const,
    ),
    ...names(RATIO_DESCRIPTIONS).map(
      (name) =>
        [
          name,
          t.float({
            nullable: true,
            description: `${RATIO_DESCRIPTIONS[name]} Null if nothing was expected.`,
            resolve: (figures) => figures[name],
          }),
        ] as const,
    ),
  ]);
}

const FiguresRef = builder.objectRef<SloFigures>('SloFigures').implement({
  description: 'How a range of runs compares with a target.',
  fields: figureFields,
});

const SloPartRef = builder.objectRef<SloPart>('SloPart').implement({
  description: 'The figures of one cohort or revision.',
  fields: (t) => ({
    name: t.exposeString('name', {
      nullable: true,
      description: 'The cohort or revision. Null for the runs that have no revision.',
    }),
    ...figureFields(t),
  }),
});
const SloPartConnection = connectionOf(SloPartRef);

const SloRef = builder.objectRef<Slo>('Slo').implement({
  description: 'The share of expected runs that succeeded by their deadline.',
  fields: (t) => {
    const parts = {
      type: SloPartConnection,
      args: pageArgs(t.arg),
      extensions: SCAN_COST,
      description: 'The figures for each cohort or revision, with the most misses first.',
    };
    return {
      from: t.expose('from', {
        type: 'DateTime',
        description:
          'The start of the range. If runs there have been pruned, it is rounded down to UTC ' +
          'midnight.',
      }),
      to: t.expose('to', {
        type: 'DateTime',
        description:
          'The end of the range. If runs there have been pruned, it is rounded up to UTC midnight.',
      }),
      target: t.exposeFloat('target', { description: 'The share to reach, such as 0.99.' }),
      total: t.field({
        type: FiguresRef,
        description: 'The figures for the whole range.',
        extensions: SCAN_COST,
        resolve: (slo, _, context) => sloFigures(context, slo),
      }),
      recent: t.field({
        type: FiguresRef,
        description: 'The figures for the end of the range, which show the current burn rate.',
        args: {
          last: t.arg({
            type: 'Duration',
            required: true,
            description: 'How much of the range, such as 1h.',
          }),
        },
        extensions: SCAN_COST,
        resolve: (slo, { last }, context) => recentFigures(context, slo, last),
      }),
      byCohort: t.field({
        ...parts,
        resolve: (slo, page, context) => sloParts(context, slo, 'cohort', page),
      }),
      byRevision: t.field({
        ...parts,
        resolve: (slo, page, context) => sloParts(context, slo, 'revision', page),
      }),
    };
  },
});

builder.queryField('slo', (t) =>
  t.field({
    type: SloRef,
    description: "A job's service level, over any range of windows.",
    args: {
      ...rangeArgs,
      target: t.arg.float({
        description: "The share to reach. Defaults to the job's `sloTarget`.",
      }),
    },
    resolve: (_, input, context) => readSlo(context, input),
  }),
);
