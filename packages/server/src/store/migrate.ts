import type { Knex } from '@mikro-orm/knex';
import { Migrator } from '@mikro-orm/migrations';
import { fork, inTransaction, type Orm } from './connect.ts';
import type { Dialect } from './dialects/dialect.ts';
import { migrationsFor } from './migrations/index.ts';

export async function migrate(orm: Orm, dialect: Dialect): Promise<void> {
  const migrator = new Migrator(fork(orm));
  const known = new Set(migrationsFor(dialect.ddl).map(({ name }) => name));

  const up = async (transaction?: Knex.Transaction): Promise<void> => {
    const unknown = (await migrator.getExecutedMigrations()).find(({ name }) => !known.has(name));
    if (unknown) {
      throw new Error(
        `This database has the migration "${unknown.name}", so it belongs to a newer Runledger ` +
          'or to another application. It was left as it is.',
      );
    }
    await migrator.up({ transaction });
  };

  if (!dialect.shared) return up();
  // Of several servers that start together, the first to get the lock migrates.
  await inTransaction(orm, async (em) => {
    await dialect.lock(em);
    await up(em.getTransactionContext<Knex.Transaction>());
  });
}
