import pg from 'pg';
import type { Statement } from './bulk-sql.ts';

/** The messages of PostgreSQL that pg's client passes to the query in progress. */
interface Query extends pg.Submittable {
  handleRowDescription(message: unknown): void;
  handleDataRow(message: unknown): void;
  handleCommandComplete(message: unknown, connection: pg.Connection): void;
  handleReadyForQuery(connection: pg.Connection): void;
}

export function numberPlaceholders(sql: string): string {
  let count = 0;
  return sql.replaceAll('?', () => `$${++count}`);
}

/**
 * Several statements in one round trip. pg ends each query with a Sync message and waits for the
 * answer. This sends one Sync after the last, so PostgreSQL skips whatever follows a failure.
 */
class PipelinedQuery implements Query {
  private readonly queries: Query[];
  private readonly results: object[][] = [];
  private position = 0;
  private failure: Error | undefined;

  constructor(
    statements: readonly Statement[],
    /** pg's client replaces this, to add its timeout. */
    public callback: (error: Error | undefined, results?: object[][]) => void,
  ) {
    this.queries = statements.map(({ sql, bindings }) => {
      const config = {
        text: bindings ? numberPlaceholders(sql) : sql,
        values: bindings,
        queryMode: 'extended',
        callback: (error: Error | null, result: pg.QueryResult<object>): void => {
          if (error) this.failure ??= error;
          else this.results.push(result.rows);
        },
      };
      return new pg.Query(config as pg.QueryConfig) as unknown as Query;
    });
  }

  submit(connection: pg.Connection): void {
    const withoutSync = Object.create(connection, {
      sync: { value: () => undefined },
    }) as pg.Connection;
    connection.stream.cork();
    // A query fails here if one of its values cannot be encoded.
    for (const query of this.queries) if (!this.failure) query.submit(withoutSync);
    connection.sync();
    connection.stream.uncork();
  }

  handleRowDescription(message: unknown): void {
    this.queries[this.position]?.handleRowDescription(message);
  }

  handleDataRow(message: unknown): void {
    this.queries[this.position]?.handleDataRow(message);
  }

  handleCommandComplete(message: unknown, connection: pg.Connection): void {
    const query = this.queries[this.position++];
    query?.handleCommandComplete(message, connection);
    query?.handleReadyForQuery(connection);
  }

  handleReadyForQuery(): void {
    this.callback(this.failure, this.results);
  }

  handleError(error: Error): void {
    this.callback(error);
  }
}

export const sendPipelined = (
  client: pg.Client,
  statements: readonly Statement[],
): Promise<object[][]> =>
  new Promise((resolve, reject) => {
    client.query(
      new PipelinedQuery(statements, (error, results = []) =>
        error ? reject(error) : resolve(results),
      ),
    );
  });
