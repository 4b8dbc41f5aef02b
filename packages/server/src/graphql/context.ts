import type { IncomingMessage } from 'node:http';
import DataLoader from 'dataloader';
import type { Circumstances } from '../domain/decision.ts';
import type { Run } from '../domain/run.ts';
import type { Credential } from '../ledger/key-ring.ts';
import type { Call } from '../ledger/ledger.ts';
import { readCircumstances } from '../ledger/read-runs.ts';
import { AnswerSize } from './answer-size.ts';

/** `authorization` takes the place of the request's own header. */
export type Identify = (request: IncomingMessage, authorization?: unknown) => Credential;

export interface Context extends Call {
  /** The caller's key, unless it came with a cookie. */
  readonly key: string | undefined;
  /** Rejects if the key has been revoked since. */
  readonly reauthenticate: Credential['authenticate'];
  readonly circumstances: Pick<DataLoader<Run, Circumstances>, 'load'>;
  readonly answerSize: AnswerSize;
}

export function contextFor(call: Call, { key, authenticate }: Credential): Context {
  let loader: DataLoader<Run, Circumstances> | undefined;
  return {
    ledger: call.ledger,
    caller: call.caller,
    hasHungUp: call.hasHungUp,
    key,
    reauthenticate: authenticate,
    circumstances: {
      load(run) {
        loader ??= new DataLoader((runs) => readCircumstances(call, runs), { cache: false });
        return loader.load(run);
      },
    },
    answerSize: new AnswerSize(),
  };
}
