import type { IncomingMessage } from 'node:http';
import DataLoader from 'dataloader';
import type { Circumstances } from '../domain/decision.ts';
import type { Run } from '../domain/run.ts';
import type { Credential } from '../ledger/key-ring.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { LongCall } from '../ledger/read-events.ts';
import { readCircumstances } from '../ledger/read-runs.ts';

/** `authorization` takes the place of the request's own header. */
export type Identify = (request: IncomingMessage, authorization?: unknown) => Credential;

export interface Context extends LongCall {
  /** The caller's key, unless it came with a cookie. */
  readonly key: string | undefined;
  readonly circumstances: DataLoader<Run, Circumstances>;
}

export async function contextFor(ledger: Ledger, credential: Credential): Promise<Context> {
  const call = { ledger, caller: await credential.authenticate() };
  return {
    ...call,
    key: credential.key,
    reauthenticate: credential.authenticate,
    circumstances: new DataLoader((runs) => readCircumstances(call, runs), { cache: false }),
  };
}
