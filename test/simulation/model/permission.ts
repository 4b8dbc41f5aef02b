// Guarantee 6: guarded work starts only with a permission of its own, which the ledger does not
// give after a success, or while other work for the run is still in touch with it.
import type { CheckContext } from './check-context.ts';
import { type Execution, isPermission, type Report } from './events.ts';
import { describe, endOf } from './reality/execution.ts';

/** The ledger's permission to work on a run: a start that it answered with `STARTED` or `FALLBACK`. */
interface Grant {
  readonly runId: string;
  readonly start: Report;
  readonly isForFallback: boolean;
  /** When the start and each accepted renewal arrived. */
  readonly contacts: number[];
  isReceived: boolean;
  /** Whether its worker has reported an outcome, as it does when it stops waiting for slow work. */
  isEnded: boolean;
  usedBy?: Execution;
}

export function checkPermission({ world, history, check, eventually }: CheckContext) {
  const guardedJobs = new Set<string>();
  const grants = new Map<string | undefined, Grant>();
  const succeeded = new Set<string>();
  /** The replies for one commit are sent in any order, so these count only from the next commit. */
  const justSucceeded: string[] = [];

  /** Whether the worker has renewed its lease in time, from its start until now. */
  function isInTouch({ start, contacts, isEnded }: Grant) {
    // An edit may change the lease of a window that has yet to open.
    const lease = Math.min(...history.versionsOf(start.job).map((version) => version.lease));
    return (
      !isEnded && contacts.every((at, index) => (contacts[index + 1] ?? history.now) < at + lease)
    );
  }

  world.on('callStarted', ({ job, guarded }) => guarded && guardedJobs.add(job));
  world.on('committed', () => {
    for (const runId of justSucceeded.splice(0)) succeeded.add(runId);
  });
  world.on('reportArrived', ({ kind, key }) => {
    const grant = grants.get(key);
    if (grant && kind !== 'start' && kind !== 'renew') grant.isEnded = true;
  });

  world.on('reportAcknowledged', (report, receipt) => {
    const { runId, status, held } = receipt;
    const { kind, job, key, isShort, arrivedAt } = report;
    if (!guardedJobs.has(job)) return;
    if (kind === 'complete' && !isShort) justSucceeded.push(runId!);
    if (held) grants.get(key)?.contacts.push(arrivedAt);
    if (!isPermission(receipt)) return;

    check(!succeeded.has(runId!), '6. Guarded work does not start after a success', runId);
    if (!grants.has(key))
      grants.set(key, {
        runId: runId!,
        start: report,
        isForFallback: status === 'FALLBACK',
        contacts: [arrivedAt],
        isReceived: false,
        isEnded: false,
      });
  });

  world.on('receiptReceived', ({ key }, receipt) => {
    const grant = grants.get(key);
    if (grant && isPermission(receipt)) grant.isReceived = true;
  });

  world.on('workStarted', (execution) => {
    const { call, job, cohort, window } = execution;
    if (!call.guarded) return;
    const runId = `${job}/${cohort}/${new Date(window!).toISOString()}`;
    const all = [...grants.values()];
    const own = all.findLast(
      (grant) =>
        grant.runId === runId &&
        grant.start.sender === call.process &&
        grant.isForFallback === execution.isFallback &&
        grant.isReceived &&
        !grant.usedBy,
    );
    check(own, '6. Guarded work starts only with a permission of its own', describe(execution));
    if (!own) return;

    // All the runs of a `within` cohort are the same work, so none may overlap another.
    const isWithin = history.currentVersion(job).within !== null;
    const rival = all.find(
      (grant) =>
        grant.usedBy?.job === job &&
        grant.usedBy.cohort === cohort &&
        (isWithin || grant.runId === runId) &&
        endOf(grant.usedBy) > execution.beganAt &&
        isInTouch(grant) &&
        isInTouch(own),
    );
    if (rival)
      check(false, '6. Guarded work does not overlap', [rival.usedBy!, execution].map(describe));
    own.usedBy = execution;
  });

  eventually(
    '6. No run is left uncertain',
    ({ runs }) =>
      runs.find(
        ({ state, fallbackState, job, deadline }) =>
          state === 'UNCERTAIN' ||
          fallbackState === 'UNCERTAIN' ||
          (state === 'RUNNING' && guardedJobs.has(job) && deadline < history.now),
      ),
    'without a resume',
  );
}
