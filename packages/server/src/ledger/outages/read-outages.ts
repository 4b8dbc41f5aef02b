import { covers, parseJobInScope } from '../../domain/access/access.ts';
import type { Outage } from '../../domain/outages/outage.ts';
import { type Page, type PageRequest, readPage } from '../../domain/shared/page.ts';
import { outages, outageScopes } from '../../store/tables/index.ts';
import type { CallerContext } from '../ledger.ts';

/** Newest first. Outages and patterns that concern none of the key's jobs are left out. */
export async function readOutages(
  { ledger: { db }, caller }: CallerContext,
  { job, ...page }: PageRequest & { readonly job?: string | null },
): Promise<Page<Outage>> {
  const wanted = job == null ? caller.jobs : [parseJobInScope(caller, job)];
  const isWanted = (pattern: string): boolean =>
    covers(wanted, pattern) || !!wanted?.some((name) => covers([pattern], name));
  const scopes = (await db.all(outageScopes, {})).filter(({ pattern }) => isWanted(pattern));
  const scope = { $in: scopes.map((each) => each.scope) };
  return readPage(
    page,
    (outage: Outage & { scope: string }) => ({ number: outage.startedAt, name: outage.scope }),
    async (limit, after) => {
      const $or = after && [
        { startedAt: { $lt: after.number } },
        { startedAt: after.number, scope: { $lt: after.name } },
      ];
      const orderBy = { startedAt: 'desc', scope: 'desc' } as const;
      const found = await db.find(outages, { scope, ...($or && { $or }) }, { orderBy, limit });
      return found.map((outage) => ({ ...outage, jobs: outage.jobs?.filter(isWanted) ?? null }));
    },
  );
}
