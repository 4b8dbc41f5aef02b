import { setImmediate } from 'node:timers/promises';
import type { Instant } from '../../domain/shared/instant.ts';
import { Refusal } from '../../domain/shared/refusal.ts';
import { isRejectedStatement } from '../errors.ts';
import type { Transaction } from './transaction.ts';
import { type Queued, type Wait, WriteQueue } from './write-queue.ts';

export interface Command<Result> extends Queued {
  /**
   * Looks up the rows that `apply` will need. The commands of a group prefetch concurrently, so
   * that their look-ups share statements. It must not write, and its errors are ignored.
   */
  readonly prefetch?: (tx: Transaction) => Promise<unknown>;
  /** Runs after every earlier command. It may run again if its group fails and is split. */
  readonly apply: (tx: Transaction) => Promise<Result>;
  /** Whether it usually needs no exclusive lock. See `shared-transaction.ts`. */
  readonly isShareable?: boolean;
}

interface QueuedCommand extends Command<unknown> {
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: unknown) => void;
}

export type Transact = <Result>(
  work: (tx: Transaction) => Promise<Result>,
  isShareable: boolean,
) => Promise<Result>;

const MAX_GROUP_SIZE = 500;
/**
 * A group ends at either of these limits, so that no transaction is long enough to look like an
 * outage.
 */
const MAX_GROUP_CHANGES = 5000;
const MAX_GROUP_DURATION_MS = 500;

/**
 * Commits commands in the order of their queue. The commands that were queued while one transaction was
 * committing share the next one. No caller gets its result before the commit.
 */
export class GroupCommit {
  private readonly queue = new WriteQueue<QueuedCommand>();
  private isDraining = false;
  private isDelayRequested = false;

  constructor(
    private readonly transact: Transact,
    private readonly now: () => Instant,
  ) {}

  get length(): number {
    return this.queue.length;
  }

  get waits(): Wait[] {
    return this.queue.waits;
  }

  submit<Result>(command: Command<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const { prefetch, apply, isShareable, urgent, queuedAt, jobs } = command;
      const settle = resolve as QueuedCommand['resolve'];
      this.queue.add({
        prefetch,
        apply,
        isShareable,
        urgent,
        queuedAt,
        jobs,
        resolve: settle,
        reject,
      });
      if (!this.isDraining) void this.drain();
    });
  }

  /**
   * Delays the next group by one iteration of the event loop. Repeated calls delay it by at most
   * `MAX_GROUP_DURATION_MS` in total.
   */
  delayNextCommit(): void {
    this.isDelayRequested = true;
  }

  private async drain(): Promise<void> {
    this.isDraining = true;
    let size = MAX_GROUP_SIZE;
    while (this.length > 0) {
      await this.yieldToRequests();
      size = await this.commit(this.queue.peek(size, this.now()));
    }
    this.isDraining = false;
  }

  /**
   * SQLite blocks the event loop, so requests that arrived during the last commit have not been
   * read yet.
   */
  private async yieldToRequests(): Promise<void> {
    const stopAt = performance.now() + MAX_GROUP_DURATION_MS;
    do {
      this.isDelayRequested = false;
      await setImmediate();
    } while ((this.isDelayRequested as boolean) && performance.now() < stopAt);
  }

  /**
   * Commits as many commands from the front of the group as the limits allow, and returns the size
   * of the next group. After a failure that one command may have caused, it halves the size, so
   * that the failing command ends up in a group of its own.
   */
  private async commit(group: QueuedCommand[]): Promise<number> {
    const progress = { applying: false };
    let settlers: (() => void)[];
    try {
      settlers = await this.transact(
        async (tx) => {
          progress.applying = true;
          const applied = await applyGroup(group, tx);
          progress.applying = false;
          return applied;
        },
        group.every(({ isShareable }) => isShareable),
      );
    } catch (error) {
      const mayBeOneCommand = progress.applying || isRejectedStatement(error);
      if (mayBeOneCommand && group.length > 1) return Math.ceil(group.length / 2);
      for (const { reject } of this.queue.remove(group.length)) reject(error);
      return MAX_GROUP_SIZE;
    }
    this.queue.remove(settlers.length);
    for (const settle of settlers) settle();
    return MAX_GROUP_SIZE;
  }
}

async function applyGroup(group: QueuedCommand[], tx: Transaction): Promise<(() => void)[]> {
  const settlers: (() => void)[] = [];
  await tx.prefetch(group.flatMap(({ prefetch }) => prefetch ?? []));
  const stopAt = performance.now() + MAX_GROUP_DURATION_MS;
  for (const command of group) {
    settlers.push(await apply(command, tx));
    if (tx.changes > MAX_GROUP_CHANGES || performance.now() > stopAt) break;
  }
  await tx.runFinalSteps();
  return settlers;
}

/**
 * Applies a command, and returns a function that settles its promise after the commit. A refusal
 * that wrote nothing rejects only that command, and does not fail the group.
 */
async function apply(command: QueuedCommand, tx: Transaction): Promise<() => void> {
  const { changes } = tx;
  try {
    const result = await command.apply(tx);
    return () => command.resolve(result);
  } catch (error) {
    if (!(error instanceof Refusal) || tx.changes !== changes) throw error;
    return () => command.reject(error);
  }
}
