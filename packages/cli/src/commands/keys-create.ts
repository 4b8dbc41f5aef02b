import { change } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import { CreateKeyDocument, type Role } from '../generated/graphql.ts';
import { names, oneOf } from '../input/values.ts';
import { note, print } from '../output/print.ts';

interface Options extends Printing {
  role: Role;
  jobs?: string[];
}

export const keysCreateCommand = clientCommand(
  'create',
  'Make a key. Its secret, shown this once, is all that goes to standard output.',
  "keys create billing-workers --role worker --jobs 'billing-*' > billing.key",
)
  .argument('<name>', 'who or what will hold it: the actor in the audit trail')
  .requiredOption(
    '--role <role>',
    'reader, worker, watchdog or admin (required)',
    oneOf<Role>(['READER', 'WORKER', 'WATCHDOG', 'ADMIN']),
  )
  .option('--jobs <patterns>', 'only these, parted by commas; each may end in *', names)
  .action(async (name: string, { json, role, jobs }: Options) => {
    const { created } = await change(CreateKeyDocument, { input: { name, role, jobs } });
    const { secret, key } = created;
    const scope = key.jobs?.join(', ') ?? 'every job';
    note(
      `Created key ${key.id} (${key.name}): ${key.role} for ${scope}. Its secret is shown once.`,
    );
    print({ json }, created, [secret]);
  });
