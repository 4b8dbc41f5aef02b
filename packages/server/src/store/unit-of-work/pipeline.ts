import type { Statement } from '../dialects/bulk-sql.ts';
import type { Send } from '../dialects/dialect.ts';

type Results = readonly object[][];

/** Sends statements on one connection, and resolves to the rows of each. */
export type RoundTrip = (statements: readonly Statement[]) => Promise<Results>;

/**
 * Sends the statements of one transaction, in order. Those that are sent without an `await` between
 * them share a round trip. Once one has failed, so does every later one.
 */
export class Pipeline {
  private next:
    { readonly statements: Statement[]; readonly results: Promise<Results> } | undefined;
  private last: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(private readonly roundTrip: RoundTrip) {}

  readonly send: Send = (statement) => {
    if (this.isClosed) return Promise.reject(new Error('The transaction has ended.'));
    const { statements, results } = (this.next ??= this.startRoundTrip());
    const index = statements.push(statement) - 1;
    return results.then((all) => all[index] ?? []);
  };

  /** Refuses later statements, and resolves when the connection is idle. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.last.catch(() => undefined);
  }

  private startRoundTrip(): NonNullable<Pipeline['next']> {
    const statements: Statement[] = [];
    const results = this.last.then(() => {
      this.next = undefined;
      return this.roundTrip(statements);
    });
    this.last = results;
    return { statements, results };
  }
}
