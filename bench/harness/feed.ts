import assert from 'node:assert/strict';
import type { Server } from './server.ts';
import type { Stage } from './stage.ts';

export async function latestCursor({ admin }: Server): Promise<string> {
  return (await admin.request<{ latestCursor: string }>('{ latestCursor }')).latestCursor;
}

/**
 * Follows the feed until that many runs are rolled back, none twice and none early.
 * Resolves to how long after its deadline each one arrived, in milliseconds.
 */
export async function awaitRollbacks(
  { signal }: Stage,
  { admin }: Server,
  { after, count }: { after: string; count: number },
): Promise<number[]> {
  const delays = new Map<string, number>();
  for await (const { run, decision } of admin.overdueRuns({ after, signal })) {
    const deadline = Date.parse(run.deadline);
    assert(!delays.has(run.id), `${run.id} came twice.`);
    assert(Date.parse(decision.observedAt) >= deadline, `${run.id} was decided early.`);
    assert(Date.now() >= deadline, `${run.id} came early.`);
    assert.equal(decision.action, 'ROLLBACK', `${run.id} was decided as ${decision.action}.`);
    if (delays.set(run.id, Date.now() - deadline).size === count) return [...delays.values()];
  }
  throw new Error(`The feed ended after ${delays.size} of ${count} decisions.`);
}
