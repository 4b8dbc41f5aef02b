import type { ServerResponse } from 'node:http';
import { OUTAGE_AFTER } from '../domain/outage.ts';
import type { Ledger } from '../ledger/ledger.ts';

function answer(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'text/plain', 'cache-control': 'no-store' });
  response.end(`${text}\n`);
}

/** The process answers. It says nothing of the database, which a restart would not mend. */
export const healthz = (response: ServerResponse): void => answer(response, 200, 'ok');

/** This server has committed a write just now, so it can take reports. */
export function readyz(response: ServerResponse, ledger: Ledger): void {
  if (ledger.sinceLastCommit() <= OUTAGE_AFTER) answer(response, 200, 'ready');
  else answer(response, 503, 'the database is not taking writes');
}
