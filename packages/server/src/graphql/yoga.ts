import { createYoga, isAsyncIterable, type Plugin, type YogaServerInstance } from 'graphql-yoga';
import { GraphQLError } from 'graphql';
import { MAX_BODY } from '../domain/limits.ts';
import { bearerOf } from '../ledger/key-ring.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { type Context, contextFor } from './context.ts';
import { parseBounded, requireAffordable } from './limit-queries.ts';
import { schema } from './schema/index.ts';

/** A WebSocket brings the secret that it connected with. A request has its header. */
export type Api = YogaServerInstance<{ secret?: string }, Context>;

const WELCOME = `# Put your key under "Headers", below. The first
# one is in .runledger/admin.key. For docs and
# completion, then re-fetch the schema, at left.
{
  jobs {
    edges { node { name cohorts grace nextWindows } }
  }
}
`;

const malformed = (message: string, status: number): GraphQLError =>
  new GraphQLError(message, { extensions: { http: { status } } });

export function createApi(ledger: Ledger, present: (error: unknown) => GraphQLError): Api {
  const secretOf = (request: Request): string | undefined =>
    bearerOf(request.headers.get('authorization'));

  const rules: Plugin = {
    // Before the body is read, so that a caller without a key costs next to nothing.
    async onRequestParse({ request, requestParser, setRequestParser }) {
      await ledger.keys.authenticate(secretOf(request));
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

  return createYoga<{ secret?: string }, Context>({
    schema,
    context: ({ secret, request }) => contextFor(ledger, secret ?? secretOf(request)),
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
      defaultHeaders: JSON.stringify({ Authorization: 'Bearer <key>' }, null, 2),
      defaultEditorToolsVisibility: 'headers',
      shouldPersistHeaders: false,
    },
    // yoga's own page loads from a CDN. This one is several megabytes, so it loads when asked for.
    renderGraphiQL: async (options) =>
      (await import('@graphql-yoga/render-graphiql')).renderGraphiQL(options),
  });
}
