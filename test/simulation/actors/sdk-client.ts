import type { Ledger, ReportOptions, RunHandle, Verify } from '@runledger/sdk';
import { TENANT_DATA } from '../model/tenant-data.ts';
import { NEW_COHORT } from '../scenario.ts';
import { optionsOf, type Task } from './task.ts';
import { errorFor, Work, WORK_TIMEOUT_MS } from './work.ts';

async function doWork(task: Task, run: RunHandle) {
  const { process } = task.call;
  if (!process.alive) return process.sleep(0);
  const work = new Work(task, run, run.signal);
  if (task.plan.blocks) process.block(work.durationMs);
  else await process.sleep(work.durationMs);

  const outcome = work.end();
  if (work.execution.counts) run.count(work.execution.counts);
  if (outcome === 'had nothing to do') run.skip('NOTHING_DUE');
  if (outcome === 'left it to the leader') run.skip('NOT_LEADER', { elsewhere: true });
  const error = errorFor(work.execution);
  if (error) throw error;
  return TENANT_DATA;
}

const verifierFor =
  ({ reality, call }: Task): Verify =>
  ({ cohort, window, fallback }) => {
    const commit = reality.lookUpCommit(call.job, cohort, Date.parse(window), fallback);
    const { clockSkew } = call.process.machine;
    return commit && { finishedAt: new Date(commit.endedAt! + clockSkew), counts: commit.counts };
  };

/** The cohorts that a release lists in its inline definition. */
export const inlineCohorts = ({ definition }: Task['plan'], release: string) => [
  ...definition.cohorts!,
  ...(release === 'v2' ? [NEW_COHORT] : []),
];

/** Calls `report` or `reportCohorts`. Each promise of the work is in `running` until it settles. */
export function runWithSdk(task: Task, ledger: Ledger, running: Set<Promise<unknown>>) {
  const { plan, call, cohort } = task;
  const options: ReportOptions = {
    ...optionsOf(task),
    ...(plan.deploy === 'cohorts' && { cohorts: inlineCohorts(plan, call.revision) }),
    ...(plan.recovery === 'verify' && { verify: verifierFor(task) }),
    timeout: WORK_TIMEOUT_MS,
    retries: call.retries,
  };
  function work(run: RunHandle) {
    const promise = doWork(task, run);
    const forget = () => running.delete(promise);
    running.add(promise);
    promise.then(forget, forget);
    return promise;
  }
  if (plan.fallbackFlakiness !== null) Object.assign(options, { fallback: work });
  return cohort === undefined
    ? ledger.reportCohorts(options, work)
    : ledger.report({ ...options, cohort, once: call.guarded }, work);
}
