import { allPages, ask } from '../api.ts';
import { JobsToPruneDocument } from '../generated/graphql.ts';

export interface PruneOptions {
  match?: string;
  maxRemovals?: number;
}

const NAMES_SHOWN = 5;

/**
 * The jobs that the file lacks. A removed job is watched by nobody, so a file that is empty, cut
 * short or meant for another ledger must not get far: by default no more go than stay.
 */
export async function jobsToPrune(
  named: ReadonlySet<string>,
  { match, maxRemovals }: PruneOptions,
): Promise<string[]> {
  const present = await allPages((after) => ask(JobsToPruneDocument, { pattern: match, after }));
  const staying = present.filter(({ name }) => named.has(name)).length;
  // A job that its worker defines never was a file's, and its next report would bring it back.
  const going = present
    .filter(({ name, inline }) => !inline && !named.has(name))
    .map(({ name }) => name);
  if (going.length <= (maxRemovals ?? staying)) return going;

  const some = going.slice(0, NAMES_SHOWN).join(', ') + (going.length > NAMES_SHOWN ? ', …' : '');
  const limit = maxRemovals === undefined ? `the ${staying} that the file keeps` : '--max-removals';
  throw new Error(
    `--prune would remove ${going.length} of the ledger's jobs (${some}), which is more than ${limit}. ` +
      `Nothing was changed. Narrow it with --match, or allow it with --max-removals ${going.length}.`,
  );
}
