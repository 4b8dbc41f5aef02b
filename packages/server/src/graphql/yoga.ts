import type { IncomingMessage } from 'node:http';
import { createYoga, isAsyncIterable, type Plugin, type YogaServerInstance } from 'graphql-yoga';
import { GraphQLError } from 'graphql';
import { MAX_BODY } from '../domain/limits.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { type Context, contextFor, type Identify } from './context.ts';
import { parseBounded, requireAffordable } from './limit-queries.ts';
import { schema } from './schema/index.ts';

/** For a WebSocket, `req` opened it, and `authorization` may be among its parameters. */
export interface Connection {
  readonly req: IncomingMessage;
  readonly authorization?: unknown;
}

export type Api = YogaServerInstance<Connection, Context>;

export interface ApiOptions {
  readonly identify: Identify;
  readonly present: (error: unknown) => GraphQLError;
}

const WELCOME = `# Sign in to the dashboard first, or put
# a key under "Headers", below:
# { "Authorization": "Bearer <key>" }
{
  jobs {
    edges { node { name nextWindows } }
  }
}
`;

const malformed = (message: string, status: number): GraphQLError =>
  new GraphQLError(message, { extensions: { http: { status } } });

export function createApi(ledger: Ledger, { identify, present }: ApiOptions): Api {
  const rules: Plugin<object, Connection> = {
    // Before the body is read, so that a caller without a key costs next to nothing.
    async onRequestParse({ request, serverContext, requestParser, setRequestParser }) {
      await identify(serverContext.req).authenticate();
      if (!requestParser) {
        if (request.method !== 'POST') return;
        throw malformed('Send the body with "Content-Type: application/json".', 415);
      }
      setRequestParser(async (bounded) => {
        try {
          return await requestParser(bounded);
        } catch (error) {
          if (!(error instanceof SyntaxError)) throw error;
          throw malformed('variables and extensions must be JSON.', 400);
        }
      });
    },
    onParse: ({ setParseFn }) => setParseFn(parseBounded),
    onExecute: ({ args }) => requireAffordable(args),
    onSubscribe: ({ args }) => requireAffordable(args),
    // Errors of validation are the only ones that yoga does not pass through `maskError`.
    onExecutionResult(event) {
      const { result } = event;
      if (result && !isAsyncIterable(result) && result.errors) {
        event.setResult({ ...result, errors: result.errors.map(present) });
      }
    },
  };

  return createYoga<Connection, Context>({
    schema,
    context: ({ req, authorization }) => contextFor(ledger, identify(req, authorization)),
    plugins: [rules],
    maskedErrors: { maskError: present },
    maxRequestBodySize: MAX_BODY,
    multipart: false,
    cors: false,
    landingPage: false,
    logging: false,
    graphiql: {
      title: 'Runledger',
      defaultQuery: WELCOME,
      defaultEditorToolsVisibility: 'headers',
      shouldPersistHeaders: false,
    },
    // yoga's own page loads from a CDN. This one is several megabytes, so it loads when asked for.
    renderGraphiQL: async (options) =>
      (await import('@graphql-yoga/render-graphiql')).renderGraphiQL(options),
  });
}
