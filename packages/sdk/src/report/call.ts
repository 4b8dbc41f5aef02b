import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { isRefusal, messageOf } from '../errors.ts';
import {
  DefineJobInlineDocument,
  type JobInput,
  type RunKey,
  type WorkerTimes,
} from '../generated/graphql.ts';
import type { Runtime } from '../runtime.ts';
import { courierOf } from '../spool/courier.ts';
import type { Connection } from '../transport/connect.ts';
import { sendReport } from '../transport/gather.ts';
import { keepTrying, mayPass, type Budget } from '../transport/keep-trying.ts';
import type { Answers, Inputs, Kind } from '../transport/send-reports.ts';
import { send, type TryLimits } from '../transport/send.ts';
import type { ReportOptions, RunIdentity } from './options.ts';

/** For this many tries a request waits behind a definition that does not get through. */
const TRIES_BEHIND_DEFINITION = 3;

/** A scheduler's word on an error, since it alone knows what it will do about it. */
export interface Ruling {
  willRetry: boolean;
  /** The call must make no further attempt of its own, whatever its `retries`. */
  final: boolean;
  /** The work handed itself back to the scheduler. This is recorded in the place of its error. */
  code?: string | undefined;
}

/** `repeatable` is false if the ledger will let no further attempt start unaided. */
export type Judge = (error: unknown, repeatable: boolean) => Ruling;

/** What one call of `report` knows across its attempts, and its one way to write to the ledger. */
export class Call {
  readonly connection: Connection;
  readonly runtime: Runtime;
  readonly options: ReportOptions;
  /** A plain call turns guarded when the ledger shows that it guards the job. */
  guarded: boolean;
  /** Known from the ledger's first answer on. */
  run: RunIdentity | undefined;
  judge: Judge | undefined;

  readonly #beganAt: number;
  readonly #defines: boolean;
  #undelivered: JobInput | undefined;
  /** A definition that was refused for its key, and that another key might deliver. */
  #turnedAway: JobInput | undefined;

  constructor(connection: Connection, options: ReportOptions, definition?: JobInput) {
    this.connection = connection;
    this.runtime = connection.runtime;
    this.options = options;
    this.guarded = options.once ?? (options.cohort ?? options.revision ?? options.snapshot) != null;
    this.#beganAt = options.beganAt ?? this.runtime.monotonic();
    this.#defines = definition !== undefined;
    this.#undelivered = definition;
  }

  /** The inline definition, until the ledger has judged it or has taken a report without it. */
  get undelivered(): JobInput | undefined {
    return this.#undelivered ?? (this.run ? undefined : this.#turnedAway);
  }

  /** Names the window once it is known, so that nothing later can count for the next one. */
  get runKey(): RunKey {
    const { cohort, window } = this.run ?? this.options;
    return { job: this.options.job, cohort, window };
  }

  locate({ id, cohort, window }: RunIdentity): RunIdentity {
    return (this.run ??= { id, cohort, window });
  }

  /** Turns monotonic instants into times whose distances from `sentAt` are true. */
  times(startedAt: number, finishedAt?: number): WorkerTimes {
    const [now, monotonic] = [this.runtime.now(), this.runtime.monotonic()];
    const date = (instant: number): Date => new Date(now - Math.round(monotonic - instant));
    return {
      sentAt: new Date(now),
      // The ledger picks an unnamed window by this, and a retry belongs where the first try did.
      startedAt: date(this.runKey.window == null ? this.#beganAt : startedAt),
      finishedAt: finishedAt === undefined ? undefined : date(finishedAt),
    };
  }

  warn(message: string): void {
    this.connection.warn(`${this.run?.id ?? this.options.job}: ${message}`);
  }

  /** Sends a mutation until it is answered, after the definition. Each try gets a fresh input. */
  deliver<Result, Input>(
    document: TypedDocumentNode<Result, { input: Input }>,
    input: () => NoInfer<Input>,
    budget: Budget = {},
  ): Promise<Result> {
    return this.#persist(budget, (limits) =>
      send(this.connection, document, { input: input() }, limits),
    );
  }

  /** The same for a report, which may share its request. A start follows the job's kept reports. */
  tell<K extends Kind>(kind: K, input: () => Inputs[K], budget: Budget): Promise<Answers[K]> {
    const { connection, options } = this;
    return this.#persist(budget, async (limits) => {
      if (kind === 'start') {
        await courierOf(connection).sendAhead(connection, options.job, this.#defines, limits);
      }
      return sendReport(connection, kind, input, limits);
    });
  }

  #persist<Result>(
    budget: Budget,
    mutate: (limits: TryLimits) => Promise<Result>,
  ): Promise<Result> {
    let tries = 0;
    return keepTrying(this.runtime, budget, async (limits) => {
      try {
        await this.#define(limits);
      } catch (error) {
        if (++tries <= TRIES_BEHIND_DEFINITION) throw error;
        // A refusal may be for want of the definition, so it is not final.
        return mutate(limits).catch(() => {
          throw error;
        });
      }
      return mutate(limits);
    });
  }

  async #define(limits: TryLimits): Promise<void> {
    if (!this.#undelivered) return;
    try {
      await send(this.connection, DefineJobInlineDocument, { input: this.#undelivered }, limits);
    } catch (error) {
      if (mayPass(error) || limits.signal?.aborted) throw error;
      if (isRefusal(error, 'UNAUTHENTICATED', 'FORBIDDEN')) this.#turnedAway = this.#undelivered;
      this.warn(`Its inline definition was not applied. ${messageOf(error)}`);
    }
    this.#undelivered = undefined;
  }
}
