import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  type DocumentNode,
  type ExecutionResult,
  getOperationAST,
  type GraphQLError,
  OperationTypeNode,
} from 'graphql';
import type { GraphQLParams } from 'graphql-yoga';
import { LRUCache } from 'lru-cache';
import { type ApiRequest, isJsonObject } from './api-request.ts';
import type { Admitted } from './context.ts';
import type { Operation } from './execute.ts';
import { schema } from './schema/index.ts';

/** What yoga made of a request, apart from its variables. */
interface KnownMutation {
  readonly document: DocumentNode;
  readonly contentType: string;
}

interface Executor {
  readonly createContext: (
    admitted: Admitted,
    message: IncomingMessage,
  ) => Promise<Operation['contextValue']>;
  readonly execute: (operation: Operation) => Promise<ExecutionResult>;
}

const PLAIN_PARAMS = new Set(['query', 'operationName', 'variables']);

/** Covers all that yoga's handling depends on. A request with unusual parameters has no key. */
function keyOf({ headers }: IncomingMessage, params: GraphQLParams): string | undefined {
  const { query, operationName = null, variables } = params as Record<string, unknown>;
  const isPlain =
    typeof query === 'string' &&
    (operationName === null || typeof operationName === 'string') &&
    (variables == null || isJsonObject(variables)) &&
    Object.keys(params).every((name) => PLAIN_PARAMS.has(name));
  return isPlain ? JSON.stringify([headers.accept, operationName]) + query : undefined;
}

/**
 * Workers send the same few mutations for every run, and yoga's request handling costs more than the
 * report itself. So a mutation that differs from one that yoga has answered only in its variables and
 * its credential is executed directly, with the same context and limits. yoga still parses and
 * validates every document, chooses the response's type, and writes every response that has errors.
 */
export class RepeatedMutations {
  private readonly known = new LRUCache<string, KnownMutation>({
    max: 100,
    maxSize: 50_000,
    sizeCalculation: (_, key) => key.length,
  });

  constructor(private readonly executor: Executor) {}

  /** Call it when yoga has executed a request's document, and has chosen the response's type. */
  remember(
    message: IncomingMessage,
    params: GraphQLParams,
    document: DocumentNode,
    contentType: string | null,
  ): void {
    const { operation } = getOperationAST(document, params.operationName) ?? {};
    const key = operation === OperationTypeNode.MUTATION && keyOf(message, params);
    if (key && contentType?.includes('json')) this.known.set(key, { document, contentType });
  }

  /** Resolves to whether it has responded. If not, yoga must take over the request. */
  async serve(request: ApiRequest, response: ServerResponse): Promise<boolean> {
    try {
      const params = await request.readJsonParams();
      const key = params && keyOf(request.message, params);
      const known = key && this.known.get(key);
      if (!known) return false;

      const admitted = await request.admit();
      request.result = await this.executor.execute({
        schema,
        document: known.document,
        operationName: params.operationName,
        variableValues: params.variables,
        contextValue: await this.executor.createContext(admitted, request.message),
      });
      if (request.result.errors) return false;

      response.setHeader('content-type', known.contentType).end(JSON.stringify(request.result));
      admitted.permit.release();
      return true;
    } catch (error) {
      request.result = { errors: [error as GraphQLError] };
      return false;
    }
  }
}
