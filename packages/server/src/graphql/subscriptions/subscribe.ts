import { createSourceEventStream, execute, type ExecutionResult, type GraphQLError } from 'graphql';
import type { LedgerEvent } from '../../domain/event.ts';
import type { ReadView } from '../../ledger/events/feed.ts';
import type { EventSubscription } from '../../ledger/events/follow-events.ts';
import { PromiseCache } from '../../ledger/events/promise-cache.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { executeRead } from '../compiled-reads.ts';
import { contextFor } from '../context.ts';
import type { Operation } from '../execute.ts';
import { requireWithinCostLimit } from '../limits/limit-queries.ts';
import { responseTooLarge } from '../limits/response-size.ts';
import { Semaphore } from '../limits/semaphore.ts';
import { subscriptionShape } from './subscription-shape.ts';

/** The highest cost of one batch, and of all subscribers' batches that run at the same time. */
const MAX_BATCH_COST = 20_000;
const MAX_TOTAL_COST = 100_000;
const MAX_CACHE_BYTES = 2 ** 20;

/** The results of consecutive events. Subscriptions of the same shape share the same array. */
export type ResultBatch = readonly ExecutionResult[];

/**
 * The consumer must call `stop` when it is done. That also wakes a consumer that is waiting for a
 * batch.
 */
export interface Stream {
  /** This never throws. An error is delivered as the last result. */
  readonly batches: AsyncIterable<ResultBatch>;
  readonly stop: () => void;
}

/** Replaces GraphQL's usual stream of single results, which could be neither shared nor batched. */
export interface SubscribeResult extends ExecutionResult {
  readonly stream?: Stream;
}

/** Executes events in batches, and only once for all the subscriptions of the same shape. */
export function createSubscribe(
  ledger: Ledger,
  formatError: (error: unknown) => GraphQLError,
): (operation: Operation) => Promise<SubscribeResult> {
  const semaphore = new Semaphore(MAX_TOTAL_COST, 0);
  const resultCache = new PromiseCache(MAX_CACHE_BYTES);

  /** `batch` is undefined if the combined results are too large. */
  async function executeAll(
    operation: Operation,
    events: readonly LedgerEvent[],
    view: ReadView,
  ): Promise<{ batch: ResultBatch | undefined; bytes: number }> {
    const { caller, reauthenticate: authenticate } = operation.contextValue;
    const context = { ledger: ledger.withReader(view.db), caller };
    const contextValue = contextFor(context, { key: undefined, authenticate });
    const results = (await executeRead({ ...operation, contextValue }, events, execute)).map(
      ({ data, errors }) => (errors ? { data, errors: errors.map(formatError) } : { data }),
    );
    const { isTooLarge, bytes } = contextValue.responseSize;
    return isTooLarge ? { batch: undefined, bytes: 0 } : { batch: results, bytes };
  }

  async function* batchesOf(
    operation: Operation,
    costPerEvent: number,
    subscription: EventSubscription,
  ): AsyncGenerator<ResultBatch> {
    const shape = subscriptionShape(operation);

    async function* executeInBatches(
      events: readonly LedgerEvent[],
      view: ReadView,
    ): AsyncGenerator<ResultBatch> {
      const cost = costPerEvent * events.length;
      if (cost <= MAX_BATCH_COST || events.length === 1) {
        const { batch } = await resultCache.getOrCompute(
          `${shape} ${view.id} ${events.map(({ seq }) => seq).join()}`,
          () => semaphore.run(cost, () => executeAll(operation, events, view)),
          ({ bytes }) => bytes,
        );
        if (batch) {
          yield batch;
          return;
        }
        if (events.length === 1) throw responseTooLarge();
      }
      yield* executeInBatches(events.slice(0, events.length / 2), view);
      yield* executeInBatches(events.slice(events.length / 2), view);
    }

    try {
      for await (const { events, view } of subscription.pages) {
        for await (const batch of executeInBatches(events, view)) {
          // A client treats an error as the end of the stream. Stop there, so that it resumes from
          // before the failed event and misses nothing.
          const failed = batch.findIndex(({ errors }) => errors);
          yield failed < 0 ? batch : batch.slice(0, failed + 1);
          if (failed >= 0) return;
        }
      }
    } catch (error) {
      yield [{ errors: [formatError(error)] }];
    }
  }

  return async (operation) => {
    const cost = requireWithinCostLimit(operation);
    const permit = ledger.admission.admitSubscription(operation.contextValue.permit);
    const source = await createSourceEventStream(operation).catch((error: unknown) => ({
      errors: [formatError(error)],
    }));
    if (!(Symbol.asyncIterator in source)) {
      permit.release();
      return { errors: source.errors?.map(formatError) };
    }

    const subscription = source as EventSubscription;
    const stop = (): void => {
      subscription.stop();
      permit.release();
    };
    return { stream: { batches: batchesOf(operation, cost, subscription), stop } };
  };
}
