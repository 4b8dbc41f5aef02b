import { Refusal } from '../domain/refusal.ts';
import { type PolicyCache, Reader } from './reader.ts';
import type { Statements } from './statements.ts';

/**
 * Work can outlive its client, and so be under way when the server stops. What has reached the
 * database by then is finished. The rest is refused, rather than left to fail on a closed pool.
 */
export class Door {
  private inside = 0;
  private closed: Promise<void> | undefined;
  private onEmpty = (): void => undefined;

  async pass<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.closed) throw new Refusal('UNAVAILABLE', 'This server is stopping. Try again.');
    this.inside++;
    try {
      return await work();
    } finally {
      if (--this.inside === 0) this.onEmpty();
    }
  }

  /** Resolves once all that had passed is over. */
  close(): Promise<void> {
    return (this.closed ??= new Promise((resolve) => {
      if (this.inside === 0) resolve();
      else this.onEmpty = resolve;
    }));
  }
}

export class ReaderBehindDoor extends Reader {
  constructor(
    private readonly door: Door,
    statements: Statements,
    policyCache: PolicyCache,
  ) {
    super(statements, policyCache);
  }

  protected override run<Result>(statement: () => Promise<Result>): Promise<Result> {
    return this.door.pass(statement);
  }
}
