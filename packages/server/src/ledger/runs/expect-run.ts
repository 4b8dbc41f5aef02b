import { requireRole } from '../../domain/access/access.ts';
import type { Counts } from '../../domain/runs/counts.ts';
import type { Evidence } from '../../domain/runs/evidence.ts';
import { applyPins, type Pins } from '../../domain/runs/pins.ts';
import type { Run } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { optionalReference } from '../../domain/shared/limits.ts';
import { saveRun } from '../../store/queries/runs/save-run.ts';
import { runs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import type { CallerContext } from '../ledger.ts';
import { plannerOf, prefetchPlanning } from '../planning/choose-planner.ts';
import { evidenceOf } from '../shared/evidence-of.ts';
import { withNameSuggestions } from '../shared/suggest-names.ts';
import { runEventFields } from './evidence.ts';
import { locateRun, locateWindow, parseTarget, type RunKeyInput } from './locate-run.ts';

interface PinsInput {
  readonly revision?: string | null;
  readonly snapshot?: string | null;
  readonly atLeast?: Counts | null;
}

const parsePins = (input: PinsInput): Pins => ({
  revision: optionalReference('revision', input.revision),
  snapshot: optionalReference('snapshot', input.snapshot),
  atLeast: input.atLeast ?? null,
});

async function saveAnnounced(tx: Transaction, evidence: Evidence): Promise<Run> {
  saveRun(tx, evidence.run);
  await (await plannerOf(tx, evidence.run.job)).onRunSaved(tx, evidence, null);
  return tx.require(runs, { id: evidence.run.id });
}

export function expectRun(
  context: CallerContext,
  input: PinsInput & { readonly run: RunKeyInput },
): Promise<Run> {
  const { ledger, caller } = context;
  requireRole(caller, 'WORKER');
  const target = parseTarget(caller, input.run);
  const pins = parsePins(input);

  const announced = ledger.write(
    async (tx, receivedAt) => {
      const located = await locateRun(tx, target, receivedAt);
      const pinned = applyPins(await evidenceOf(tx, located.run), pins);
      if (!located.isNew && pinned.run === located.run) return located.run;
      const run = await saveAnnounced(tx, pinned);
      tx.emit({ type: 'RUN_ANNOUNCED', ...(await runEventFields(tx, run)), actor: caller.name });
      return run;
    },
    async (tx, receivedAt) => prefetchPlanning(tx, (await locateRun(tx, target, receivedAt)).run),
  );
  return withNameSuggestions(context, announced);
}

/** Announces one window for all of a job's cohorts, or for none. */
export function expectWindow(
  context: CallerContext,
  input: PinsInput & Omit<RunKeyInput, 'cohort'>,
): Promise<{ job: string; at: Instant; cohorts: string[] }> {
  const { ledger, caller } = context;
  requireRole(caller, 'WORKER');
  const target = parseTarget(caller, input);
  const pins = parsePins(input);

  const announced = ledger.write(async (tx, receivedAt) => {
    const { window, located } = await locateWindow(tx, target, receivedAt);
    const evidence = await Promise.all(located.map(({ run }) => evidenceOf(tx, run)));
    const changed = evidence.flatMap((before, index) => {
      const after = applyPins(before, pins);
      return located[index]?.isNew || after !== before ? [after] : [];
    });
    await Promise.all(changed.map((each) => saveAnnounced(tx, each)));
    if (changed[0]) {
      const { job, experiment } = await runEventFields(tx, changed[0].run);
      tx.emit({ type: 'RUN_ANNOUNCED', job, experiment, actor: caller.name });
    }
    return { job: target.job, at: window, cohorts: located.map(({ run }) => run.cohort).sort() };
  });
  return withNameSuggestions(context, announced);
}
