import {
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  getVariableValues,
  Kind,
  type OperationDefinitionNode,
  type SelectionSetNode,
} from 'graphql';
import type { CompiledQuery } from 'graphql-jit';
import { LRUCache } from 'lru-cache';
import type { Context } from './context.ts';

/** Compiling takes about as long as building a few responses of this size. */
const MIN_RESPONSE_BYTES = 64 * 1024;
/** The generated code grows with the selections, and each spread of a fragment counts again. */
const MAX_SELECTIONS = 200;

interface Read extends ExecutionArgs {
  readonly contextValue: Context;
}

/** `query` is undefined if the operation cannot be compiled. */
const compiled = new LRUCache<OperationDefinitionNode, Partial<CompiledQuery>>({ max: 10 });

/** An alias would put a name that the client chose in the generated code. */
function isCompilable({ definitions }: DocumentNode, operation: OperationDefinitionNode): boolean {
  const fragments = definitions.filter((node) => node.kind === Kind.FRAGMENT_DEFINITION);
  let count = 0;
  const isPlain = (set: SelectionSetNode | undefined): boolean =>
    set?.selections.every((node) => {
      if (++count > MAX_SELECTIONS || (node.kind === Kind.FIELD && node.alias)) return false;
      if (node.kind !== Kind.FRAGMENT_SPREAD) return isPlain(node.selectionSet);
      return isPlain(fragments.find(({ name }) => name.value === node.name.value)?.selectionSet);
    }) ?? true;
  return isPlain(operation.selectionSet);
}

async function compile(
  { schema, document }: Read,
  operation: OperationDefinitionNode,
): Promise<Partial<CompiledQuery>> {
  if (!isCompilable(document, operation)) return {};
  // It is imported on demand, because a small ledger never needs it.
  const { compileQuery, isCompiledQuery } = await import('graphql-jit');
  const result = compileQuery(schema, document, operation.name?.value);
  return isCompiledQuery(result) ? result : {};
}

/** Resolves to undefined if the operation is not compiled, or if there is any error. */
async function tryCompiled(
  { schema, contextValue, variableValues }: Read,
  operation: OperationDefinitionNode,
  rootValues: readonly unknown[],
): Promise<ExecutionResult[] | undefined> {
  const query = compiled.get(operation)?.query;
  if (!query) return undefined;
  const definitions = operation.variableDefinitions ?? [];
  if (getVariableValues(schema, definitions, variableValues ?? {}).errors) return undefined;

  const results = await Promise.all(
    rootValues.map(async (rootValue) => query(rootValue, contextValue, variableValues)),
  );
  if (results.every(({ errors }) => !errors)) return results;
  contextValue.responseSize.bytes = 0;
  return undefined;
}

/**
 * Executes a query, or the events of a subscription, once for each root value. An operation that has
 * given a large response is compiled with graphql-jit, because interpreting it costs more than reading
 * its rows. A read is safe to repeat, so every error comes from `interpret`.
 */
export async function executeRead(
  read: Read,
  rootValues: readonly unknown[],
  interpret: (args: ExecutionArgs) => unknown,
): Promise<ExecutionResult[]> {
  const operation = getOperationAST(read.document, read.operationName) as OperationDefinitionNode;
  const results =
    (await tryCompiled(read, operation, rootValues)) ??
    ((await Promise.all(
      rootValues.map((rootValue) => interpret(Object.assign({}, read, { rootValue }))),
    )) as ExecutionResult[]);

  if (read.contextValue.responseSize.bytes >= MIN_RESPONSE_BYTES && !compiled.has(operation)) {
    compiled.set(operation, await compile(read, operation));
  }
  return results;
}
