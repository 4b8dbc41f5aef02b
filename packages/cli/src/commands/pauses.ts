import { ask } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import { PausesDocument } from '../generated/graphql.ts';
import { print } from '../output/print.ts';
import { table } from '../output/table.ts';
import { inUtc } from '../output/time.ts';

export const pausesCommand = clientCommand(
  'pauses',
  'List the pauses in force and those planned.',
  'pauses',
).action(async (options: Printing) => {
  const { now, pauses } = await ask(PausesDocument, {});
  const lines = table(
    pauses,
    {
      ID: ({ id }) => id,
      JOBS: ({ jobs }) => jobs,
      STATE: ({ from }) => (from > now ? 'planned' : 'in force'),
      FROM: ({ from }) => inUtc(from),
      UNTIL: ({ until }) => inUtc(until),
      ACTOR: ({ actor }) => actor,
      REASON: ({ reason }) => reason,
    },
    'No pause is in force or planned.',
  );
  print(options, pauses, lines);
});
