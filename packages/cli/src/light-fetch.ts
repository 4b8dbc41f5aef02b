import type { IncomingMessage } from 'node:http';

/** The part of a `Response` that the SDK reads for a query or a mutation. */
type LightResponse = Pick<Response, 'ok' | 'status' | 'text'> & { headers: Pick<Headers, 'get'> };

async function readText(response: IncomingMessage): Promise<string> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) text += chunk as string;
  return text;
}

async function send(url: URL, init: RequestInit): Promise<LightResponse> {
  const { request } = await (url.protocol === 'https:'
    ? import('node:https')
    : import('node:http'));
  // Some firewalls refuse a request that has no user agent.
  const headers = { 'user-agent': 'runledger', ...Object.fromEntries(new Headers(init.headers)) };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: init.method, headers, signal: init.signal ?? undefined }, resolve)
      .on('error', reject)
      .end(init.body);
  });
  const { statusCode: status = 0 } = response;
  return {
    status,
    ok: status >= 200 && status < 300,
    headers: { get: (name) => response.headers[name.toLowerCase()]?.toString() ?? null },
    text: () => readText(response),
  };
}

/**
 * As much of `fetch` as the SDK needs for queries and mutations, but not for subscriptions. The
 * first call of Node's own `fetch` compiles an HTTP parser, which takes longer than all the rest of
 * a short command.
 */
export const lightFetch = send as unknown as typeof fetch;
