import { readRolledBackCohorts } from '../../ledger/gates/read-experiments.ts';
import { builder } from './builder.ts';
import { ExperimentRef } from './experiment.ts';
import { connectionOf, pageArgs } from './pages.ts';

const RolledBackCohortRef = builder
  .objectRef<{ readonly name: string }>('RolledBackCohort')
  .implement({
    description: 'A cohort that must not be served.',
    fields: (t) => ({ name: t.exposeString('name', { description: "The cohort's name." }) }),
  });
const RolledBackCohortConnection = connectionOf(RolledBackCohortRef);

builder.objectField(ExperimentRef, 'rolledBackCohorts', (t) =>
  t.field({
    type: RolledBackCohortConnection,
    description:
      'The cohorts whose signal is ROLLBACK, ordered by name. Unlike `cohorts`, it includes ' +
      'those that have since been removed from their jobs.',
    args: pageArgs(t.arg),
    resolve: (experiment, page, context) => readRolledBackCohorts(context, experiment, page),
  }),
);
