import type { Warning, WarningKind } from '../../domain/incidents/warning.ts';
import { visibleNames } from '../../ledger/jobs/read-dependencies.ts';
import { builder, describedEnum } from './builder.ts';
import { RunStateEnum } from './enums.ts';

const WarningKindEnum = describedEnum<WarningKind>('WarningKind', 'What was observed.', {
  SLOW_START: "A run had reported no start by its window plus the job's `startWithin`.",
  TOO_FAST: "A run succeeded in less than the job's `minDuration`.",
  FALLBACK_FAILED: 'A fallback failed or is uncertain, and no retry is expected any more.',
  UNKNOWN_UPSTREAM: 'The job runs `after` a name that no job has.',
});

export const WarningRef = builder.objectRef<Warning>('Warning').implement({
  description:
    'Trouble that opens an incident, but is no breach or failure of the work. It holds no cohort.',
  fields: (t) => ({
    kind: t.expose('kind', { type: WarningKindEnum, description: 'What was observed.' }),
    runId: t.exposeID('runId', { description: 'The newest run of which it was observed.' }),
    window: t.expose('window', { type: 'DateTime', description: "That run's window." }),
    state: t.expose('state', {
      type: RunStateEnum,
      description: "The fallback's state for FALLBACK_FAILED, and otherwise the run's.",
    }),
    errorCode: t.exposeString('errorCode', {
      nullable: true,
      description: "For FALLBACK_FAILED: the fallback's error code.",
    }),
    limit: t.expose('limit', {
      type: 'Duration',
      nullable: true,
      description: 'The `startWithin` or `minDuration` that was not met.',
    }),
    duration: t.expose('duration', {
      type: 'Duration',
      nullable: true,
      description: 'For TOO_FAST: how long the work took.',
    }),
    names: t.stringList({
      description: 'For UNKNOWN_UPSTREAM: the unknown names that the key covers.',
      resolve: ({ names }, _, context) => visibleNames(context, names),
    }),
    ended: t.exposeBoolean('ended', { description: 'Whether a later report has ended it.' }),
  }),
});
