import type { ApiKey } from '../../domain/access/access.ts';
import type { CallerContext } from '../ledger.ts';
import type { CachedQuery } from '../shared/read-cache.ts';

/**
 * Reads through the cache. That brings this server up to date with the others, so the key is
 * checked again in case one of them has just revoked it.
 */
export async function readCached<Answer>(
  { ledger, caller }: CallerContext,
  query: CachedQuery<Answer>,
  item?: string,
): Promise<Answer> {
  const answer = await ledger.readCache.read(query, item);
  const { hash } = caller as Partial<ApiKey>;
  if (hash !== undefined) await ledger.keys.authenticateHash(hash);
  return answer;
}
