import type { Outage, OutageCause } from '../../domain/outages/outage.ts';
import { readOutages } from '../../ledger/outages/read-outages.ts';
import { builder, describedEnum } from './builder.ts';
import { connectionOf, pageArgs } from './pages.ts';

const CauseEnum = describedEnum<OutageCause>('OutageCause', 'What went wrong.', {
  RESTORED: 'The database was replaced by an earlier copy, so reports from this period were lost.',
  DISK_ERROR: "The database's disk was full or failing, or another program had locked its file.",
  NO_HEARTBEAT:
    'A server did not write to the database for over two seconds, or the only server restarted.',
  OVERLOADED:
    'A server refused reports because of its load, or kept them waiting for over two seconds.',
  UNREACHABLE: 'No watchdog could reach the ledger for over two seconds, although one was trying.',
});

const OutageRef = builder.objectRef<Outage>('Outage').implement({
  description: 'A period in which the ledger may have been unable to receive reports.',
  fields: (t) => ({
    startedAt: t.expose('startedAt', {
      type: 'DateTime',
      description: 'The last time before it that the ledger was known to be available.',
    }),
    endedAt: t.expose('endedAt', {
      type: 'DateTime',
      description: 'When the ledger was available again. While it goes on, this keeps moving.',
    }),
    cause: t.expose('cause', { type: CauseEnum, description: 'What went wrong.' }),
    jobs: t.exposeStringList('jobs', {
      nullable: true,
      description:
        'Null if it affected every job. Otherwise, the names and patterns of the key whose ' +
        'requests were refused.',
    }),
  }),
});
const OutageConnection = connectionOf(OutageRef);

builder.queryFields((t) => ({
  now: t.field({
    type: 'DateTime',
    description: "The ledger's current time.",
    resolve: (_, __, { ledger }) => ledger.now(),
  }),
  outages: t.field({
    type: OutageConnection,
    description: 'Outages, newest first.',
    args: {
      job: t.arg.string({ description: 'Only the outages that affected this job.' }),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, context) => readOutages(context, args),
  }),
}));
