import DataLoader from 'dataloader';
import type { Circumstances } from '../domain/decision.ts';
import type { Run } from '../domain/run.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { LongCall } from '../ledger/read-events.ts';
import { readCircumstances } from '../ledger/read-runs.ts';

export interface Context extends LongCall {
  readonly circumstances: DataLoader<Run, Circumstances>;
}

export async function contextFor(ledger: Ledger, secret: string | undefined): Promise<Context> {
  const call = { ledger, caller: await ledger.keys.authenticate(secret) };
  return {
    ...call,
    reauthenticate: () => ledger.keys.authenticate(secret),
    circumstances: new DataLoader((runs) => readCircumstances(call, runs), { cache: false }),
  };
}
