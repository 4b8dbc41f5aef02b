import { normalizedExecutor } from '@graphql-tools/executor';
import {
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  OperationTypeNode,
} from 'graphql';
import type { Permit } from '../ledger/access/admission.ts';
import { executeRead } from './compiled-reads.ts';
import type { Context } from './context.ts';
import { MAX_COST, requireWithinCostLimit } from './limits/limit-queries.ts';
import { responseTooLarge } from './limits/response-size.ts';
import { Semaphore } from './limits/semaphore.ts';

/**
 * Operations up to this cost, such as reading a gate or one run, never queue behind expensive
 * queries.
 */
const MAX_UNQUEUED_COST = 1000;
const MAX_COOLDOWN_MS = 500;
/** The estimated memory for a mutation's response, for each point of its cost. */
const BYTES_PER_COST_POINT = 32;

export interface Operation extends ExecutionArgs {
  readonly contextValue: Context & { readonly permit: Permit };
}

/**
 * Runs queries and mutations. Expensive queries wait for a semaphore. A mutation never waits here,
 * because a decision could then overtake a report, so it reserves the memory for its response
 * immediately.
 */
export function createExecute(): (operation: Operation) => Promise<ExecutionResult> {
  const semaphore = new Semaphore(MAX_COST, MAX_COOLDOWN_MS);

  async function execute(operation: Operation, isLargeRead = false): Promise<ExecutionResult> {
    const [result] = isLargeRead
      ? await executeRead(operation, [undefined], normalizedExecutor)
      : [await normalizedExecutor(operation)];
    if (operation.contextValue.responseSize.isTooLarge) throw responseTooLarge();
    return result as ExecutionResult;
  }

  return (operation) => {
    const { caller, permit } = operation.contextValue;
    const cost = requireWithinCostLimit(operation);
    if (cost <= MAX_UNQUEUED_COST) return execute(operation);

    const kind = getOperationAST(operation.document, operation.operationName)?.operation;
    const isQuery = kind === OperationTypeNode.QUERY;
    if (isQuery && caller.role !== 'WATCHDOG') {
      return semaphore.run(cost, () => execute(operation, isQuery));
    }
    permit.grow(cost * BYTES_PER_COST_POINT);
    return execute(operation, isQuery);
  };
}
