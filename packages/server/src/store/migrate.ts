import type { Knex } from '@mikro-orm/knex';
import { Migrator } from '@mikro-orm/migrations';
import { fork, inTransaction, type Orm } from './connect.ts';
import type { Dialect } from './dialects/dialect.ts';
import { requireKnown } from './migrations/known.ts';

export async function migrate(orm: Orm, dialect: Dialect): Promise<void> {
  const migrator = new Migrator(fork(orm));

  const up = async (transaction?: Knex.Transaction): Promise<void> => {
    requireKnown(await migrator.getExecutedMigrations());
    await migrator.up({ transaction });
  };

  if (!dialect.shared) return up();
  // Of several servers that start together, the first to get the lock migrates.
  await inTransaction(orm, async (em) => {
    await dialect.lock(em);
    await up(em.getTransactionContext<Knex.Transaction>());
  });
}
