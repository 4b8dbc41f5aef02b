// PostgreSQL compiles a statement to machine code if it expects it to be costly. Every statement here
// reads a bounded number of rows, but one with many subqueries can take seconds to compile.
import type pg from 'pg';
import type { Statement } from './bulk-sql.ts';
import { sendPipelined } from './postgres-pipeline.ts';

/** It lasts until the transaction ends or, outside a transaction, until the round trip does. */
export const DISABLE_JIT = `set_config('jit', 'off', true)`;

/** A look-up has bindings, and is too cheap to be compiled. */
const isLoneQuery = ([first, ...rest]: readonly Statement[]): boolean =>
  first !== undefined && rest.length === 0 && !first.bindings && /^(select|with)\b/.test(first.sql);

/** Covers the queries outside a transaction. A transaction disables JIT when it takes its lock. */
export const sendWithoutJit = (
  client: pg.Client,
  statements: readonly Statement[],
): Promise<object[][]> =>
  isLoneQuery(statements)
    ? sendPipelined(client, [{ sql: `select ${DISABLE_JIT}` }, ...statements]).then((results) =>
        results.slice(1),
      )
    : sendPipelined(client, statements);
