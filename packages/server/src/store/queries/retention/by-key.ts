import type { Transaction } from '../../unit-of-work/transaction.ts';

/** The values of a key's columns. */
export type Key = readonly number[];

/** SQLite uses an index for a list of several columns only if it is given as a select. */
export const hasKey = (columns: string, keys: readonly Key[]): string =>
  `(${columns}) in (select * from (values ${keys.map((key) => `(${key.join()})`).join()}) wanted)`;

export const deleteByKey = (
  tx: Transaction,
  table: string,
  columns: string,
  keys: readonly Key[],
): Promise<void> => tx.update(`delete from ${table} where ${hasKey(columns, keys)}`, []);
