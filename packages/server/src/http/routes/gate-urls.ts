import type { ServerResponse } from 'node:http';
import { z } from 'zod';
import type { Gate, Signal } from '../../domain/gate.ts';
import { badInput, Refusal } from '../../domain/shared/refusal.ts';
import { parseBearerToken } from '../../ledger/access/authenticator.ts';
import { readGate } from '../../ledger/gates/read-gate.ts';
import type { Exchange } from '../exchange.ts';
import { readJson } from '../read-json.ts';

export interface GateRequest extends Exchange {
  /** The segments of the path that name the experiment and, if any, the cohort. */
  readonly names: readonly string[];
}

type GateResult = Pick<Gate, 'signal' | 'reason'>;

/** Flagger cannot send custom headers, so the key comes in the webhook's `metadata`. */
const FlaggerHook = z.object({ metadata: z.object({ key: z.string().trim() }) });

/** Well within the ten seconds that Argo Rollouts and Flagger wait. */
const TIMEOUT_MS = 5000;
const FALLBACK_RESULT: GateResult = {
  signal: 'FREEZE',
  reason: 'The gate could not be evaluated because of an internal error or a timeout.',
};

/** Any error or timeout gives FREEZE, which neither advances a rollout nor rolls it back. */
const evaluateWithTimeout = (exchange: GateRequest, secret: string): Promise<GateResult> =>
  new Promise((resolve) => {
    const timer = setTimeout(resolve, TIMEOUT_MS, FALLBACK_RESULT).unref();
    void evaluate(exchange, secret).then((result) => {
      clearTimeout(timer);
      resolve(result);
    });
  });

async function evaluate(
  { ledger, names, onError }: GateRequest,
  secret: string,
): Promise<GateResult> {
  try {
    const caller = await ledger.keys.authenticate(secret);
    const [experiment, cohort, ...rest] = names;
    if (experiment === undefined || rest.length > 0) {
      throw badInput('The path must end in an experiment, or in an experiment and a cohort.');
    }
    const { signal, reason } = await ledger.admission.withPermit(caller, () =>
      readGate({ ledger, caller }, { experiment, cohort }),
    );
    return { signal, reason };
  } catch (error) {
    if (error instanceof Refusal) return { signal: 'FREEZE', reason: error.message };
    onError(error);
    return FALLBACK_RESULT;
  }
}

function send(response: ServerResponse, status: number, result: GateResult): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(`${JSON.stringify(result)}\n`);
}

/**
 * For Argo Rollouts and similar tools, which abort a rollout after a few responses that are not
 * 2xx. So even a revoked key gets a 200, with FREEZE and no data from the ledger.
 */
export async function handleGate(exchange: GateRequest): Promise<void> {
  const secret = parseBearerToken(exchange.request.headers.authorization);
  if (secret !== undefined)
    send(exchange.response, 200, await evaluateWithTimeout(exchange, secret));
  else {
    exchange.response.setHeader('www-authenticate', 'Bearer');
    send(exchange.response, 401, {
      signal: 'FREEZE',
      reason: 'Send a key, as "Authorization: Bearer <key>".',
    });
  }
}

/** Flagger reads only the status: 200 means "go" to one kind of hook, and "roll back" to another. */
export async function handleFlagger(exchange: GateRequest, expectedSignal: Signal): Promise<void> {
  const { request, response } = exchange;
  const hook = FlaggerHook.safeParse(await readJson(request));
  const secret = hook.data?.metadata.key ?? parseBearerToken(request.headers.authorization);
  if (secret === undefined) {
    send(response, 401, { signal: 'FREEZE', reason: 'Send a key, as `key` under `metadata`.' });
    return;
  }
  const result = await evaluateWithTimeout(exchange, secret);
  send(response, result.signal === expectedSignal ? 200 : 409, result);
}
