import { type Hold, isActive } from './hold.ts';
import { isOnTime } from './runs/health.ts';
import type { Run } from './runs/run.ts';

/** Ordered from least to most severe. */
export const SIGNALS = ['ADVANCE', 'WAIT', 'FREEZE', 'ROLLBACK'] as const;
export type Signal = (typeof SIGNALS)[number];

export interface Gate {
  readonly signal: Signal;
  readonly reason: string;
  /** The job that the reason refers to. */
  readonly job: string | null;
}

/** The facts about one cohort in one job that the gate's signal depends on. */
export interface GateInput {
  readonly job: string;
  readonly cohort: string;
  readonly scheduleError: string | null;
  readonly paused: boolean;
  readonly currentRevision: string | null;
  /** A window is due, but its runs are not written yet. */
  readonly hasUnwrittenWindow: boolean;
  /** The id of a breach that has no decision. */
  readonly undecided: string | null;
  /** The id of a PENDING run that is FAILED or UNCERTAIN. */
  readonly failing: string | null;
  /** The newest run that is neither PENDING nor EXCUSED, or that a withdrawn rollback excused. */
  readonly newest: Run | null;
}

function reasonToWait(input: GateInput): string | undefined {
  const { job, cohort, newest, currentRevision } = input;
  if (input.scheduleError !== null) return `The schedule of ${job} no longer evaluates.`;
  if (input.undecided !== null) return `${input.undecided} is a breach with no decision yet.`;
  if (input.hasUnwrittenWindow) return `${job} has a due window that is not written yet.`;
  if (input.failing !== null) return `${input.failing} is failed or uncertain.`;
  if (input.paused) return `${job} is paused.`;
  if (!newest) return `${job} has no finished run for ${cohort} yet.`;
  if (!isOnTime(newest)) {
    return newest.excuse === null
      ? `${newest.id} was not on time.`
      : `${newest.id} was not done, during a rollback that has been withdrawn.`;
  }
  if (currentRevision !== null && newest.revision !== currentRevision) {
    return newest.revision === null
      ? `${newest.id} stated no revision, so it may not have run ${currentRevision}. Set \`revision\` or RUNLEDGER_REVISION in the worker.`
      : `${newest.id} did not run revision ${currentRevision}.`;
  }
  return undefined;
}

const ADVANCE_GATE: Gate = {
  signal: 'ADVANCE',
  reason: 'The newest runs were on time, at the current revision.',
  job: null,
};

/** The gate with the most severe signal. In a tie, the first one wins. */
export const mostSevereGate = (gates: readonly Gate[]): Gate =>
  gates.reduce(
    (mostSevere, gate) =>
      SIGNALS.indexOf(gate.signal) > SIGNALS.indexOf(mostSevere.signal) ? gate : mostSevere,
    ADVANCE_GATE,
  );

/** Computes one cohort's gate from its holds and from one input for each job of the experiment. */
export function computeGate(holds: readonly Hold[], inputs: readonly GateInput[]): Gate {
  const held = holds.filter(isActive).map(({ signal, reason, job }) => ({ signal, reason, job }));
  const waits = inputs.flatMap((input): Gate[] => {
    const reason = reasonToWait(input);
    return reason === undefined ? [] : [{ signal: 'WAIT', reason, job: input.job }];
  });
  return mostSevereGate([...held, ...waits]);
}
