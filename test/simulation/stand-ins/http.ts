// Stands in for the server's HTTP layer. The schema, the resolvers, the keys, the cost limit and
// the ping route are the real ones.
import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import { type DocumentNode, type ExecutionResult, parse, validate } from 'graphql';
import { contextFor } from '../../../packages/server/src/graphql/context.ts';
import { createExecute } from '../../../packages/server/src/graphql/execute.ts';
import { formatError } from '../../../packages/server/src/graphql/format-error.ts';
import { schema } from '../../../packages/server/src/graphql/schema/index.ts';
import { identify } from '../../../packages/server/src/http/auth/identify.ts';
import { handlePing } from '../../../packages/server/src/http/routes/ping-urls.ts';
import type { Ledger } from '../../../packages/server/src/ledger/ledger.ts';
import type { Endpoint, Reply } from '../world/network.ts';

type OnError = (error: unknown) => void;

const JSON_TYPE = { 'content-type': 'application/json' };
const JSON_HEADERS = new Headers(JSON_TYPE);
/** `identify` reads a request only for its cookie, and every simulated client sends a key. */
const NO_REQUEST = new IncomingMessage(new Socket());
const documents = new Map<string, DocumentNode>();

/** No simulated client sends an invalid query, so one that does is a crash. */
function documentOf(query: string) {
  if (!documents.has(query)) {
    const document = parse(query);
    const [error] = validate(schema, document);
    if (error) throw error;
    documents.set(query, document);
  }
  return documents.get(query)!;
}

function toReply({ data, errors }: ExecutionResult, onError: OnError): Reply {
  if (!errors) return { status: 200, headers: JSON_HEADERS, body: JSON.stringify({ data }) };
  const formatted = errors.map((error) => formatError(error, onError));
  const http: any = formatted.find(({ extensions }) => extensions.http)?.extensions.http;
  return {
    status: http?.status ?? 200,
    headers: new Headers({ ...JSON_TYPE, ...http?.headers }),
    body: JSON.stringify({ errors: formatted, data }),
  };
}

async function ping(ledger: Ledger, { pathname, search }: URL, onError: OnError): Promise<Reply> {
  const request = new IncomingMessage(new Socket());
  Object.assign(request, { method: 'GET', url: pathname + search, complete: true }).push(null);
  const response = new ServerResponse(request);
  await handlePing({ ledger, request, response, onError }, pathname.split('/').slice(2));
  return { status: response.statusCode, headers: new Headers(), body: String(response.statusCode) };
}

export function createHandler(ledger: Ledger, onError: OnError): Endpoint['handle'] {
  const execute = createExecute();
  const hasClientDisconnected = () => Promise.resolve(false);

  return async (url, { headers, body }) => {
    if (url.includes('/ping/')) return ping(ledger, new URL(url), onError);
    const { query, variables, operationName } = JSON.parse(body as string);
    const document = documentOf(query);
    const authorization = (headers as Headers).get('authorization');
    const credential = identify(ledger, NO_REQUEST, authorization);
    let permit;
    try {
      const caller = await credential.authenticate();
      permit = ledger.admission.admit(caller);
      const context = contextFor({ ledger, caller, hasClientDisconnected }, credential);
      const contextValue = Object.assign(context, { permit });
      const operation = {
        schema,
        document,
        variableValues: variables,
        operationName,
        contextValue,
      };
      return toReply(await execute(operation), onError);
    } catch (error) {
      return toReply({ errors: [formatError(error, onError)] }, onError);
    } finally {
      permit?.release();
    }
  };
}
