import type { RequestListener, ServerResponse } from 'node:http';
import { unescape } from 'node:querystring';
import type { Ledger } from '../ledger/ledger.ts';
import { answerFlagger, answerGate, type GateRequest } from './gate-urls.ts';
import { healthz, readyz } from './probes.ts';

const redirect = (response: ServerResponse, location: string): void =>
  void response.writeHead(302, { location }).end();

/** Where a notification's link leads: GraphiQL, with the question filled in. */
const incidentPage = (id: string): string =>
  `../graphql?query=${encodeURIComponent(`{
  incident(id: ${id}) {
    job { name }
    openedAt
    resolvedAt
    action
    cohorts { edges { node { cohort status window state finding revision errorCode action } } }
    deliveries { edges { node { channel state lastError } } }
  }
}`)}`;

export function route(
  ledger: Ledger,
  graphql: RequestListener,
  onError: (error: unknown) => void,
): RequestListener {
  return (request, response) => {
    const path = request.url?.split('?', 1)[0] ?? '';
    const under = (prefix: string): GateRequest | undefined => {
      if (!path.startsWith(prefix)) return undefined;
      // A blank segment is kept, and refused: a template's missing cohort must not mean them all.
      const names = path
        .slice(prefix.length)
        .split('/')
        .map((name) => unescape(name));
      return { ledger, request, response, names, onError };
    };
    const gate = under('/gate/');
    const confirm = under('/flagger/confirm/');
    const rollback = under('/flagger/rollback/');
    const incident = /^\/incidents\/(\d{1,15})$/.exec(path)?.[1];

    if (path === '/graphql') graphql(request, response);
    else if (path === '/healthz') healthz(response);
    else if (path === '/readyz') readyz(response, ledger);
    else if (gate) void answerGate(gate);
    else if (confirm) void answerFlagger(confirm, 'ADVANCE');
    else if (rollback) void answerFlagger(rollback, 'ROLLBACK');
    else if (incident) redirect(response, incidentPage(incident));
    else if (path === '/') redirect(response, 'graphql');
    else response.writeHead(404, { 'content-type': 'text/plain' }).end('not found\n');
  };
}
