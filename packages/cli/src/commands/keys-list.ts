import { allPages, ask } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import { KeysDocument } from '../generated/graphql.ts';
import { print } from '../output/print.ts';
import { table } from '../output/table.ts';
import { inUtc } from '../output/time.ts';

export const keysListCommand = clientCommand(
  'list',
  'List the stored keys, oldest first, without their secrets.',
  'keys list',
).action(async (options: Printing) => {
  const keys = await allPages((after) => ask(KeysDocument, { after }));
  const lines = table(
    keys,
    {
      ID: ({ id }) => id,
      NAME: ({ name }) => name,
      ROLE: ({ role }) => role,
      CREATED: ({ createdAt }) => inUtc(createdAt),
      BY: ({ createdBy }) => createdBy,
      REVOKED: ({ revokedAt }) => inUtc(revokedAt),
      JOBS: ({ jobs }) => jobs?.join(',') ?? '*',
    },
    'No key is stored.',
  );
  print(options, keys, lines);
});
