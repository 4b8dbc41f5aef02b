import type { Server } from 'node:http';
import {
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  type GraphQLError,
  OperationTypeNode,
} from 'graphql';
import type { Disposable } from 'graphql-ws';
import { useServer } from 'graphql-ws/use/ws';
import { isAsyncIterable, mapAsyncIterator } from 'graphql-yoga';
import { WebSocketServer } from 'ws';
import { MAX_BODY } from '../domain/limits.ts';
import { badInput } from '../domain/refusal.ts';
import type { Api, ApiOptions } from './yoga.ts';

const TRY_AGAIN_LATER = 1013;
/** How long a peer has to answer a close. One that has gone silent would hold up a stop. */
const CLOSE_TIMEOUT = 2000;

type Outcome = ExecutionResult | AsyncIterable<ExecutionResult>;

/**
 * The same API over the graphql-ws protocol. A browser cannot set a header on a WebSocket, so the
 * key may also come as `authorization` among the connection's parameters.
 */
export function serveWebSockets(
  server: Server,
  api: Api,
  { identify, present }: ApiOptions,
): Disposable {
  const run = async (args: ExecutionArgs): Promise<Outcome> => {
    try {
      const outcome = await (args.rootValue as (args: ExecutionArgs) => Promise<Outcome>)(args);
      return isAsyncIterable(outcome) ? endingWithError(outcome, present) : outcome;
    } catch (error) {
      return { errors: [present(error)] };
    }
  };

  const options = {
    server,
    path: api.graphqlEndpoint,
    maxPayload: MAX_BODY,
    closeTimeout: CLOSE_TIMEOUT,
  };
  const sockets = new WebSocketServer(options);
  const served = useServer<Record<string, unknown>, { authorization: unknown }>(
    {
      async onConnect({ connectionParams: params, extra }) {
        extra.authorization = params?.authorization ?? params?.Authorization ?? undefined;
        try {
          return Boolean(await identify(extra.request, extra.authorization).authenticate());
        } catch (error) {
          // graphql-ws would close with a code after which its clients give up for good.
          if (present(error).extensions.code === 'UNAVAILABLE') extra.socket.close(TRY_AGAIN_LATER);
          return false;
        }
      },
      async onSubscribe({ extra }, _id, { query, variables, operationName }) {
        try {
          const enveloped = api.getEnveloped({
            req: extra.request,
            authorization: extra.authorization,
          });
          const { schema } = enveloped as Pick<ExecutionArgs, 'schema'>;
          const document = enveloped.parse(query) as ExecutionArgs['document'];
          const errors = enveloped.validate(schema, document) as GraphQLError[];
          if (errors.length > 0) return errors.map(present);

          const operation = getOperationAST(document, operationName)?.operation;
          if (!operation) throw badInput('operationName must name one operation of the query.');

          const streams = operation === OperationTypeNode.SUBSCRIPTION;
          return {
            ...{ schema, document, operationName, variableValues: variables },
            contextValue: await enveloped.contextFactory(),
            rootValue: streams ? enveloped.subscribe : enveloped.execute,
          };
        } catch (error) {
          return [present(error)];
        }
      },
      execute: run,
      subscribe: run,
    },
    sockets,
  );
  // A bad frame is the peer's fault, and ws closes for it. graphql-ws would print it as ours.
  sockets.on('connection', (socket) => socket.removeAllListeners('error').on('error', () => null));
  return served;
}

/** A stream that throws would close the socket, and every other subscription on it. */
function endingWithError(
  results: AsyncIterable<ExecutionResult>,
  present: (error: unknown) => GraphQLError,
): AsyncIterable<ExecutionResult> {
  return mapAsyncIterator(
    results,
    (result) => result,
    (error: unknown): ExecutionResult => ({ errors: [present(error)] }),
  );
}
