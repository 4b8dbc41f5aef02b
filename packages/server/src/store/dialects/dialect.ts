import type { Options } from '@mikro-orm/core';
import type { AbstractSqlDriver, SqlEntityManager } from '@mikro-orm/knex';
import type { Instant } from '../../domain/shared/instant.ts';
import type { Ddl } from '../migrations/ddl.ts';
import type { BulkSql } from './bulk-sql.ts';

/** Everything that differs between SQLite and PostgreSQL. */
export interface Dialect {
  readonly options: Options<AbstractSqlDriver>;
  readonly ddl: Ddl;
  readonly bulk: BulkSql;
  /** Whether other servers may write to the same database. */
  readonly shared: boolean;
  readonly onQueryError?: (error: Error) => void;
  /** Makes the transaction the only writer, until it ends. */
  lock(em: SqlEntityManager): Promise<void>;
  /** The ledger's clock. It is accurate only after `lock` has been called. */
  now(): Instant;
  /**
   * Marks the database as the live ledger. Resolves to true if it was not marked yet, as with a
   * restored backup.
   */
  markAsLive(em: SqlEntityManager): Promise<boolean>;
  close(): void;
}
