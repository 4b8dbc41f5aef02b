import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { gzipSync } from 'node:zlib';
import { createLedger } from '@runledger/sdk';
import { lightFetch } from './light-fetch.ts';

const JSON_TYPE = { 'content-type': 'application/json' };
const ANSWER = Buffer.from('{"data":{"name":"é"}}');
const DATA = { name: 'é' };
const unavailable = (detail: string, more = {}) => ({
  name: 'LedgerUnavailableError',
  message: expect.stringContaining(detail),
  ...more,
});

const CASES: Record<string, [RequestListener, object]> = {
  'a character that is split between two chunks': [
    (_, response) =>
      response
        .writeHead(200, JSON_TYPE)
        .write(ANSWER.subarray(0, -4), () => response.end(ANSWER.subarray(-4))),
    DATA,
  ],
  'a compressed answer': [
    (_, response) =>
      response.writeHead(200, { ...JSON_TYPE, 'content-encoding': 'gzip' }).end(gzipSync(ANSWER)),
    DATA,
  ],
  'a redirect': [
    (_, response) => response.writeHead(307, { location: '/elsewhere' }).end(),
    unavailable('HTTP 307, a redirect, which is not followed'),
  ],
  "a proxy's error page": [
    (_, response) => response.writeHead(503, { 'retry-after': '2' }).end('<html>'),
    unavailable('HTTP 503', { retryAfter: 2000 }),
  ],
  'an answer that is cut off': [
    (_, response) => response.writeHead(200, JSON_TYPE).write(ANSWER, () => response.destroy()),
    unavailable('is unavailable'),
  ],
};

describe.each([
  ['the light fetch', lightFetch],
  ["Node's fetch", fetch],
])('%s', (_, send) => {
  it.each(Object.entries(CASES))('handles %s', async (_, [listener, expected]) => {
    const server = createServer(listener).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
    const result = await createLedger({ url, fetch: send })
      .request('{ name }')
      .catch((error: unknown) => error);
    server.close().closeAllConnections();
    expect(result).toMatchObject(expected);
  });
});
