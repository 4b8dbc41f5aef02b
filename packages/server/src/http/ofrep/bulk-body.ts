import { createHash } from 'node:crypto';
import { FLAGS, formatFlagKey } from '../../domain/flags.ts';
import { readAllSignals } from '../../ledger/gates/read-flags.ts';
import type { CallerContext } from '../../ledger/ledger.ts';
import { evaluationOf } from './evaluation.ts';

export interface BulkBody {
  readonly body: Buffer;
  readonly etag: string;
}

/**
 * Encodes every flag that the key covers, one slice at a time. A gate's reason is left out, because
 * it names runs and would change the ETag in every window.
 */
export async function buildBulkBody(context: CallerContext): Promise<BulkBody> {
  const hash = createHash('sha256');
  const parts: Buffer[] = [];
  for await (const signals of readAllSignals(context)) {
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

/** Compares weakly, because a proxy that compresses a response adds `W/` to its ETag. */
export const matchesEtag = (ifNoneMatch: string | undefined, etag: string): boolean =>
  ifNoneMatch?.split(',').some((each) => each.trim().replace(/^W\//, '') === etag) ?? false;
