import type { MigrationObject } from '@mikro-orm/core';
import type { Knex } from '@mikro-orm/knex';
import { Migration, Migrator } from '@mikro-orm/migrations';
import { fork, inTransaction, type Orm } from '../connect.ts';
import type { Dialect } from '../dialects/dialect.ts';
import { MIGRATIONS } from './index.ts';
import { requireKnownMigrations } from './known.ts';
import { releaseFreeSpace, withTemporaryFiles } from './sqlite-space.ts';
import { type Execute, type Progress, runStep } from './steps.ts';

/** pg's usual limit is too short for a migration, and for waiting while another server migrates. */
const TIMEOUT = { query_timeout: 24 * 3_600_000 };

const executeOn =
  (knex: Knex): Execute =>
  async (sql) => {
    const result = (await knex.raw(sql).options(TIMEOUT)) as [] | { rows?: [] };
    return Array.isArray(result) ? result : (result.rows ?? []);
  };

type Report = (progress: Progress) => void;

const migrationsFor = ({ ddl }: Dialect, report: Report): MigrationObject[] =>
  Object.entries(MIGRATIONS).map(([name, stepsFor]) => ({
    name,
    class: class extends Migration {
      override async up(): Promise<void> {
        const execute = executeOn(this.ctx as Knex.Transaction);
        for (const step of stepsFor(ddl)) await runStep(execute, step, report);
      }
    },
  }));

/**
 * Runs all pending migrations in one transaction. However the process ends, the database is either
 * as it was or fully migrated.
 */
export async function migrate(orm: Orm, dialect: Dialect, onProgress?: Report): Promise<void> {
  let startedAt: number | undefined;
  // A new database is made in an instant, so nothing is reported for it.
  let isUpgrade = true;
  const report: Report = (progress) => {
    if (isUpgrade) onProgress?.(progress);
  };
  orm.config.set('migrations', {
    ...orm.config.get('migrations'),
    ...{ migrationsList: migrationsFor(dialect, report), snapshot: false, silent: true },
  });
  const migrator = new Migrator(fork(orm));

  const up = async (transaction?: Knex.Transaction): Promise<void> => {
    const executed = await migrator.getExecutedMigrations();
    requireKnownMigrations(executed);
    isUpgrade = executed.length > 0;
    if (executed.length < Object.keys(MIGRATIONS).length) {
      startedAt = performance.now();
      report({ step: 'started' });
    }
    await migrator.up({ transaction });
  };

  // If several servers start together, the first to get the lock migrates.
  await inTransaction(orm, async (em) => {
    const transaction = em.getTransactionContext() as Knex.Transaction;
    await dialect.lockForMigration(executeOn(transaction));
    if (dialect.shared) await up(transaction);
  });

  if (!dialect.shared) {
    // On SQLite the migrator needs the only connection, so it runs outside the transaction. The
    // transaction above still reports a locked file, which the migrator would not.
    const execute = executeOn(orm.em.getKnex());
    await withTemporaryFiles(execute, async () => {
      await up();
      await releaseFreeSpace(execute, report);
    });
  }
  if (startedAt === undefined) return;
  report({ step: `finished in ${((performance.now() - startedAt) / 1000).toFixed(1)} s` });
}
