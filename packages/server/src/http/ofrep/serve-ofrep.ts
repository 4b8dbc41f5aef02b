// The OpenFeature Remote Evaluation Protocol: https://github.com/open-feature/protocol
import type { IncomingMessage } from 'node:http';
import { unescape } from 'node:querystring';
import { finished } from 'node:stream/promises';
import { z } from 'zod';
import { parseFlagKey } from '../../domain/flags.ts';
import type { Permit } from '../../ledger/access/admission.ts';
import { parseBearerToken } from '../../ledger/access/authenticator.ts';
import { readFlagGate } from '../../ledger/gates/read-flags.ts';
import type { CallerContext } from '../../ledger/ledger.ts';
import { type Exchange, requireMethod } from '../exchange.ts';
import { readBodyText } from '../read-json.ts';
import { matchesEtag, readBulkBody } from './bulk-body.ts';
import { evaluationOf } from './evaluation.ts';
import { failAs, Failure, sendFailure } from './failure.ts';

const FLAGS_PATH = '/ofrep/v1/evaluate/flags';
const JSON_TYPE = { 'content-type': 'application/json' };

const EvaluationRequest = z.object({ context: z.object({}).nullish() }).nullable();

export const isOfrepPath = (path: string): boolean =>
  path === FLAGS_PATH || path.startsWith(`${FLAGS_PATH}/`);

/** `X-API-Key` comes first, because a proxy in front may use `Authorization` for itself. */
const secretOf = ({ headers }: IncomingMessage): string | undefined =>
  headers['x-api-key']?.toString() ?? parseBearerToken(headers.authorization);

/** No flag depends on the context, so it is checked for its form and then discarded. */
async function checkBody(request: IncomingMessage): Promise<void> {
  const text = await readBodyText(request).catch((error: unknown) => {
    const problem = error instanceof RangeError ? error.message : 'The body could not be read.';
    throw new Failure(400, 'INVALID_CONTEXT', problem);
  });
  let body: unknown;
  try {
    body = JSON.parse(text.trim() || '{}');
  } catch {
    throw new Failure(400, 'PARSE_ERROR', 'The body is not valid JSON.');
  }
  if (!EvaluationRequest.safeParse(body).success) {
    throw new Failure(400, 'INVALID_CONTEXT', 'The body must have the form {"context": {…}}.');
  }
}

const admit = ({ ledger, caller }: CallerContext): Permit =>
  failAs(429, 'GENERAL', () => ledger.admission.admit(caller));

async function evaluateOne(
  { response }: Exchange,
  context: CallerContext,
  key: string,
): Promise<void> {
  const { experiment, cohort, flag } = failAs(404, 'FLAG_NOT_FOUND', () => parseFlagKey(key));
  const evaluation = evaluationOf(key, flag, await readFlagGate(context, experiment, cohort));
  response.writeHead(200, JSON_TYPE).end(`${JSON.stringify(evaluation)}\n`);
}

export function serveOfrep(): (exchange: Exchange, path: string) => Promise<void> {
  /** A body is charged once, from its first response until every client has read it or gone. */
  const sending = new Map<Buffer, { readonly permit: Permit; responses: number }>();

  async function evaluateAll(
    { request, response }: Exchange,
    context: CallerContext,
  ): Promise<void> {
    const { body, etag } = await readBulkBody(context);
    if (matchesEtag(request.headers['if-none-match'], etag)) {
      response.writeHead(304, { etag }).end();
      return;
    }
    const charge = sending.get(body) ?? { permit: admit(context), responses: 0 };
    sending.set(body, charge);
    try {
      if (charge.responses++ === 0) failAs(429, 'GENERAL', () => charge.permit.grow(body.length));
      response.writeHead(200, { ...JSON_TYPE, etag, 'content-length': body.length }).end(body);
      await finished(response).catch(() => undefined);
    } finally {
      if (--charge.responses === 0) {
        sending.delete(body);
        charge.permit.release();
      }
    }
  }

  return async (exchange, path) => {
    if (!requireMethod(exchange, 'POST')) return;
    const { ledger, request } = exchange;
    // Some providers encode the slashes in a key, and others do not.
    const key = path === FLAGS_PATH ? undefined : unescape(path.slice(FLAGS_PATH.length + 1));
    let permit: Permit | undefined;
    try {
      const caller = await ledger.keys.authenticate(secretOf(request));
      permit = admit({ ledger, caller });
      await checkBody(request);
      if (key === undefined) await evaluateAll(exchange, { ledger, caller });
      else await evaluateOne(exchange, { ledger, caller }, key);
    } catch (error) {
      sendFailure(exchange, key, error);
    } finally {
      permit?.release();
    }
  };
}
