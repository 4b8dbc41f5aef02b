import type { RequestListener } from 'node:http';
import type { Ledger } from '../ledger/ledger.ts';
import { healthz, readyz } from './probes.ts';

const notFound: RequestListener = (_, response) =>
  void response.writeHead(404, { 'content-type': 'text/plain' }).end('not found\n');

export function route(ledger: Ledger, graphql: RequestListener): RequestListener {
  const routes = new Map<string | undefined, RequestListener>([
    ['/graphql', graphql],
    ['/healthz', (_, response) => healthz(response)],
    ['/readyz', (_, response) => readyz(response, ledger)],
    ['/', (_, response) => void response.writeHead(302, { location: 'graphql' }).end()],
  ]);
  return (request, response) =>
    (routes.get(request.url?.split('?', 1)[0]) ?? notFound)(request, response);
}
