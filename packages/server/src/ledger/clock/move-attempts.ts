import {
  type CorrectedEvidence,
  correctEvidence,
  withMovedAttempt,
} from '../../domain/clock/correct-evidence.ts';
import type { Correction } from '../../domain/clock/correction.ts';
import { isWithin } from '../../domain/planning/due-times.ts';
import { recoveriesOf } from '../../domain/planning/within.ts';
import { type Attempt, beganAt } from '../../domain/runs/attempt.ts';
import type { Evidence } from '../../domain/runs/evidence.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { Refusal } from '../../domain/shared/refusal.ts';
import { runsReportedSince } from '../../store/queries/clock/affected-runs.ts';
import { deleteAttemptsOf } from '../../store/queries/clock/void-runs.ts';
import { saveRun } from '../../store/queries/runs/save-run.ts';
import { attempts, runs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { plannerOf, prefetchPlanning } from '../planning/choose-planner.ts';
import { type LocatedRun, locateRun } from '../runs/locate-run.ts';
import { saveEvidence } from '../runs/save-evidence.ts';
import { evidenceOf } from '../shared/evidence-of.ts';

/** An attempt that is not stored at present, and the run that it was taken from. */
interface DetachedAttempt {
  readonly attempt: Attempt;
  readonly from: Evidence;
}

/** Gives attempts their true times, and takes those that a wrong time misplaced out of their runs. */
export async function correctAttempts(
  tx: Transaction,
  correction: Correction,
): Promise<CorrectedEvidence[]> {
  const reported = await runsReportedSince(tx, correction);
  const corrected = await Promise.all(
    reported.map(async (run) => correctEvidence(await evidenceOf(tx, run), correction, tx.now)),
  );
  await deleteAttemptsOf(
    tx,
    corrected.flatMap(({ evidence, misplaced }) => (misplaced.length > 0 ? evidence.run.id : [])),
  );
  for (const { evidence } of corrected) {
    saveRun(tx, evidence.run);
    for (const attempt of evidence.attempts) tx.put(attempts, attempt);
  }
  return corrected;
}

const timeOf = ({ attempt }: DetachedAttempt): Instant =>
  attempt.windowPickedAt ?? beganAt(attempt);

/**
 * Finds the run that was open when the work really began. If there is none, the attempt goes back
 * to its own run, because evidence is never dropped.
 */
async function locateTrueRun(tx: Transaction, detached: DetachedAttempt): Promise<LocatedRun> {
  const { attempt, from } = detached;
  const { job, cohort, id } = from.run;
  const at = timeOf(detached);
  const namesOwnWindow = from.jobVersion.schedule === null && attempt.windowPickedAt === null;
  const target = { job, cohort, window: namesOwnWindow ? at : null };
  try {
    return await locateRun(tx, target, at, {
      finishedAt: attempt.finishedAt,
      includeRemoved: true,
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { run: await tx.require(runs, { id }), isNew: false };
  }
}

/** On a `within` schedule, starts a period at the true time of each recovery that kept its run. */
async function restartPeriods(
  tx: Transaction,
  corrected: readonly CorrectedEvidence[],
): Promise<void> {
  for (const { evidence } of corrected) {
    const [recoveredAt] = isWithin(evidence.jobVersion) ? recoveriesOf(evidence) : [];
    if (recoveredAt === undefined) continue;
    const run = await tx.require(runs, { id: evidence.run.id });
    await (await plannerOf(tx, run.job)).onRunSaved(tx, { ...evidence, run }, recoveredAt);
  }
}

/** Stores each misplaced attempt as if its reports had arrived late, in the order of their starts. */
export async function moveAttempts(
  tx: Transaction,
  corrected: readonly CorrectedEvidence[],
): Promise<void> {
  await restartPeriods(tx, corrected);
  const all = corrected.flatMap(({ evidence: from, misplaced }) =>
    misplaced.map((attempt) => ({ attempt, from })),
  );
  await tx.prefetch(
    all.map((detached) => async () => {
      const { run } = await locateTrueRun(tx, detached);
      await Promise.all([evidenceOf(tx, run), prefetchPlanning(tx, run)]);
    }),
  );
  for (const detached of all.toSorted((a, b) => timeOf(a) - timeOf(b))) {
    const { run, isNew } = await locateTrueRun(tx, detached);
    const before = await evidenceOf(tx, run);
    if (isNew) saveRun(tx, run);
    await saveEvidence(tx, before, withMovedAttempt(before, detached.attempt, tx.now));
  }
}
