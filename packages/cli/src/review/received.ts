import type { AttemptRowFragment, RunRowFragment } from '../generated/graphql.ts';

type Attempt = Pick<
  AttemptRowFragment,
  'state' | 'fallback' | 'committed' | 'elsewhere' | 'cancelled' | 'revision' | 'counts'
>;
type Run = Pick<RunRowFragment, 'health' | 'excuse'> & { readonly attempts: readonly Attempt[] };

/** What a cohort got in one window, as far as its workers reported. */
export interface Received {
  readonly received: 'WORK' | 'FALLBACK' | 'BOTH' | 'UNKNOWN' | 'NOTHING';
  /** Why it got nothing, or what leaves the answer in doubt. */
  readonly receivedReason: string | null;
  /** These two are of the first attempt that committed, or else of one that may have. */
  readonly receivedRevision: string | null;
  readonly receivedCounts: Record<string, number> | null;
}

const kindOf = ({ fallback }: Attempt): 'WORK' | 'FALLBACK' => (fallback ? 'FALLBACK' : 'WORK');

/** As in `WORK_UNCERTAIN` or `FALLBACK_FAILED`. */
const outcomeOf = (attempt: Attempt): string => `${kindOf(attempt)}_${attempt.state}`;

export function receivedIn({ health, excuse, attempts }: Run): Received {
  const used = attempts.filter(({ elsewhere, cancelled }) => !elsewhere && !cancelled);
  const committed = used.filter((attempt) => attempt.committed);
  const inDoubt = used.findLast(({ state }) => state === 'RUNNING' || state === 'UNCERTAIN');
  const [first] = committed;
  const { revision = null, counts = null } = first ?? inDoubt ?? {};
  const result = (received: Received['received'], receivedReason: string | null): Received => ({
    ...{ received, receivedReason },
    ...{ receivedRevision: revision, receivedCounts: counts },
  });

  if (first) {
    const isOneKind = committed.every(({ fallback }) => fallback === first.fallback);
    const received = isOneKind ? kindOf(first) : 'BOTH';
    if (committed.length > 1) return result(received, 'COMMITTED_MORE_THAN_ONCE');
    if (inDoubt) return result(received, outcomeOf(inDoubt));
    return result(received, first.state === 'SUCCEEDED' ? null : 'INCOMPLETE');
  }
  if (inDoubt) return result('UNKNOWN', outcomeOf(inDoubt));

  const last = used.at(-1);
  if (last) return result('NOTHING', outcomeOf(last));
  return result('NOTHING', excuse ?? (health === 'PENDING' ? 'PENDING' : 'NOT_STARTED'));
}
