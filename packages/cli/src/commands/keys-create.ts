import { change } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import { CreateKeyDocument, type Role } from '../generated/graphql.ts';
import { names, oneOf } from '../input/values.ts';
import { note, print } from '../output/print.ts';

interface Options extends Printing {
  role: Role;
  jobs?: string[];
  postOnly?: true;
}

export const keysCreateCommand = clientCommand(
  'create',
  'Make a key. Its secret, shown this once, is all that goes to standard output.',
  "keys create billing-workers --role worker --jobs 'billing-*' > billing.key",
)
  .argument('<name>', 'who or what will hold it: the actor in the audit trail')
  .requiredOption(
    '--role <role>',
    'reader, worker, watchdog, admin or ping (required)',
    oneOf<Role>(['READER', 'WORKER', 'WATCHDOG', 'ADMIN', 'PING']),
  )
  .option('--jobs <patterns>', 'only these, parted by commas; each may end in *', names)
  .option('--post-only', 'for a ping key: refuse GET and HEAD, which link previews send')
  .action(async (name: string, { json, role, jobs, postOnly }: Options) => {
    const { created } = await change(CreateKeyDocument, { input: { name, role, jobs, postOnly } });
    const { secret, key } = created;
    const scope = key.jobs?.join(', ') ?? 'every job';
    note(
      `Created key ${key.id} (${key.name}): ${key.role} for ${scope}. Its secret is shown once.`,
    );
    print({ json }, created, [secret]);
  });
