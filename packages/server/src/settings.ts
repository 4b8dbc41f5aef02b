import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Database } from './ledger/ledger.ts';

export interface Settings {
  readonly host: string;
  readonly port: number;
  readonly dataDir: string;
  readonly database: Database;
  readonly adminKey: string | undefined;
}

const PORT = 'must be a whole number from 0 to 65535';

const Environment = z.object({
  RUNLEDGER_HOST: z
    .string()
    .transform((host) => host.replace(/^\[(.*)\]$/, '$1'))
    .default('127.0.0.1'),
  RUNLEDGER_PORT: z.preprocess(
    // Kubernetes sets this to tcp://address:port in every pod beside a service named runledger.
    (port) => (typeof port === 'string' && port.startsWith('tcp://') ? undefined : port),
    z
      .string()
      .regex(/^\d+$/, PORT)
      .transform(Number)
      .pipe(z.number().max(65_535, PORT))
      .default(4680),
  ),
  RUNLEDGER_DATA_DIR: z.string().default('.runledger'),
  RUNLEDGER_DATABASE_URL: z
    .string()
    .refine(
      (url) => /^postgres(ql)?:\/\//.test(url) && URL.canParse(url),
      'must look like postgres://user:password@host:5432/database, with any of / ? # @ in the ' +
        'password percent-encoded. Leave it unset for SQLite',
    )
    .optional(),
  RUNLEDGER_ADMIN_KEY: z
    .string()
    .min(32, 'must have 32 or more characters')
    .regex(/^[ -~]*$/, 'must be printable ASCII, because it travels in a header')
    .optional(),
});

/** Blanks around a value are dropped, and an empty one is unset. An error never quotes a value. */
export function readSettings(environment: NodeJS.ProcessEnv): Settings {
  const given = Object.entries(environment).flatMap(([name, value]) =>
    value?.trim() ? [[name, value.trim()] as const] : [],
  );
  const { data, error } = Environment.safeParse(Object.fromEntries(given));
  if (error) {
    throw new Error(
      error.issues.map(({ path, message }) => `${path.join()} ${message}.`).join('\n'),
    );
  }
  const dataDir = resolve(data.RUNLEDGER_DATA_DIR);
  const url = data.RUNLEDGER_DATABASE_URL;
  return {
    host: data.RUNLEDGER_HOST,
    port: data.RUNLEDGER_PORT,
    dataDir,
    database: url === undefined ? { file: join(dataDir, 'ledger.sqlite') } : { url },
    adminKey: data.RUNLEDGER_ADMIN_KEY,
  };
}
