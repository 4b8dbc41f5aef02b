// Promise 6: guarded work has one live attempt at a time, is not repeated after a success, and is
// not repeated after a timeout until someone has looked.
import type { Execution } from './happenings.ts';
import type { Model } from './model.ts';

/** The ledger's leave to work on a run. */
interface Grant {
  readonly runId: string;
  readonly lease: number;
  liveUntil: number;
}

export function checkGuardedWork({ world, books, history, check, eventually }: Model) {
  const guardedJobs = new Set<string>();
  const grants = new Map<string, Grant>();
  const ended = new Set<string>();
  const succeeded = new Set<string>();
  /** The replies of one commit leave in any order, so these count from the next. */
  const justSucceeded: string[] = [];
  /** For each run, the executions that nobody has looked into since they began. */
  const unexamined = new Map<string, Execution[]>();

  world.on('called', ({ job, guarded }) => guarded && guardedJobs.add(job));
  world.on('heard', ({ kind, key }) => kind !== 'start' && kind !== 'renew' && ended.add(key));
  world.on('committed', () => {
    for (const runId of justSucceeded.splice(0)) succeeded.add(runId);
  });
  world.on('looked', (runId) => unexamined.delete(runId));

  world.on('acknowledged', ({ kind, job, key, arrivedAt }, { runId, status, held }) => {
    if (!guardedJobs.has(job)) return;
    const own = grants.get(key);
    if (kind === 'complete') justSucceeded.push(runId!);
    if (own && held) own.liveUntil = Math.max(own.liveUntil, arrivedAt + own.lease);
    if (status !== 'STARTED') return;

    check(!succeeded.has(runId!), '6. Guarded work does not start after a success', runId);
    if (own) return;
    for (const [other, grant] of grants) {
      if (grant.runId === runId && !ended.has(other))
        check(grant.liveUntil <= history.now, '6. One attempt is live at a time', grant);
    }
    // An edit may change the lease of a window that has yet to open.
    const lease = Math.min(...history.versionsOf(job).map((version) => version.lease));
    const grantedAt = books.attempt(job, key)[0]?.recordedAt ?? arrivedAt;
    grants.set(key, { runId: runId!, lease, liveUntil: grantedAt + lease });
  });

  world.on('began', (execution) => {
    const { runId, call, idempotent } = execution;
    if (!call.guarded) return;
    const isGranted = [...grants.values()].some((grant) => grant.runId === runId);
    check(isGranted, '6. Guarded work starts only with leave', runId);

    const earlier = unexamined.get(runId!) ?? [];
    const inDoubt = earlier.filter(({ outcome }) => outcome !== 'failed' && outcome !== 'skipped');
    check(idempotent || inDoubt.length === 0, '6. Work in doubt is not repeated unexamined', runId);
    unexamined.set(runId!, [...earlier, execution]);
  });

  eventually('6. No run is left running or uncertain', ({ runs }) =>
    runs.find(
      ({ state, deadline }) =>
        state === 'UNCERTAIN' || (state === 'RUNNING' && deadline < history.now),
    ),
  );
}
