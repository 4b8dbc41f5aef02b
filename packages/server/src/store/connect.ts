import { MikroORM } from '@mikro-orm/core';
import type { AbstractSqlDriver, SqlEntityManager } from '@mikro-orm/knex';
import type { Dialect } from './dialects/dialect.ts';
import { TABLES } from './tables/index.ts';

export type Orm = MikroORM<AbstractSqlDriver>;

/**
 * `MikroORM.init` is not used, because it lets another application's `MIKRO_ORM_*` variables or
 * `.env` file override where the ledger is stored.
 */
export async function connect(dialect: Dialect, warn: (text: string) => void): Promise<Orm> {
  const orm = new MikroORM<AbstractSqlDriver>({
    ...dialect.options,
    driverOptions: {
      ...dialect.options.driverOptions,
      log: { warn, error: warn },
      compileSqlOnError: false,
    },
    entities: TABLES.map(({ schema }) => schema),
    discovery: { disableDynamicFileAccess: true },
    ensureDatabase: false,
    allowGlobalContext: true,
  });
  await orm.discoverEntities();
  await orm.connect();
  if (dialect.onQueryError) orm.em.getKnex().on('query-error', dialect.onQueryError);
  return orm;
}

export const fork = (orm: Orm): SqlEntityManager => orm.em.fork();

interface Pool {
  acquireConnection(): Promise<unknown>;
  releaseConnection(connection: unknown): Promise<unknown>;
}

/** Lends out a connection of the driver itself, because knex's runner costs more than most statements. */
export async function withConnection<Result>(
  orm: Orm,
  work: (connection: unknown) => Promise<Result>,
): Promise<Result> {
  const pool = orm.em.getKnex().client as Pool;
  const connection = await pool.acquireConnection();
  try {
    return await work(connection);
  } finally {
    await pool.releaseConnection(connection);
  }
}

/** Unlike `em.transactional`, this starts no async context, which would slow down every promise. */
export function inTransaction<Result>(
  orm: Orm,
  work: (em: SqlEntityManager) => Promise<Result>,
): Promise<Result> {
  const em = fork(orm);
  return em.getConnection().transactional(async (context) => {
    // knex calls back even if the transaction failed to begin. Only this promise has the error.
    if (context.isCompleted()) await context.executionPromise;
    em.setTransactionContext(context);
    return work(em);
  });
}
