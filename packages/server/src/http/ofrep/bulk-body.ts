import { createHash } from 'node:crypto';
import type { Scope } from '../../domain/access/access.ts';
import { FLAGS, formatFlagKey } from '../../domain/flags.ts';
import { readCached } from '../../ledger/access/read-cached.ts';
import { readAllSignals } from '../../ledger/gates/read-flags.ts';
import type { CallerContext } from '../../ledger/ledger.ts';
import type { Reading } from '../../ledger/shared/read-cache.ts';
import { evaluationOf } from './evaluation.ts';

export interface BulkBody {
  readonly body: Buffer;
  readonly etag: string;
}

/**
 * Encodes every flag that the key covers, one slice at a time. A gate's reason is left out, because
 * it names runs and would change the ETag in every window.
 */
async function buildBulkBody(reading: Reading, scope: Scope): Promise<BulkBody> {
  const hash = createHash('sha256');
  const parts: Buffer[] = [];
  for await (const signals of readAllSignals(reading, scope)) {
    const flags = signals.flatMap(({ experiment, cohort, signal }) =>
      FLAGS.map((flag) =>
        JSON.stringify(evaluationOf(formatFlagKey({ experiment, cohort, flag }), flag, { signal })),
      ),
    );
    if (flags.length === 0) continue;
    const part = Buffer.from((parts.length > 0 ? ',' : '') + flags.join());
    hash.update(part);
    parts.push(part);
  }
  return {
    body: Buffer.concat([Buffer.from('{"flags":['), ...parts, Buffer.from(']}\n')]),
    etag: `"${hash.digest('base64url')}"`,
  };
}

/** Keys that cover the same jobs share one body. */
export const readBulkBody = (context: CallerContext): Promise<BulkBody> =>
  readCached(context, {
    name: `flags of ${JSON.stringify(context.caller.jobs)}`,
    compute: async (reading) => [await buildBulkBody(reading, context.caller.jobs)],
    sizeOf: ({ body }) => body.length,
  });

/** Compares weakly, because a proxy that compresses a response adds `W/` to its ETag. */
export const matchesEtag = (ifNoneMatch: string | undefined, etag: string): boolean =>
  ifNoneMatch?.split(',').some((each) => each.trim().replace(/^W\//, '') === etag) ?? false;
