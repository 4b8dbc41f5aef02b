// How the ledger recovers from a clock that was ahead. `docs/clocks.md` describes it for users.
//
// The ledger's time follows its clock forward at once, because a jump forward is usually true: the
// ledger was down, or its machine was suspended. Each jump is recorded.
//
// When the clock later steps back, either it was ahead and has been set right, or it is wrong now.
// The ledger assumes the second, and its time stops, unless recorded jumps explain the step
// (`explainStep`). If they do, its time keeps running for `CONFIRMATION_MS`, so that everything
// since the jump is dated too late by the same amount. If the clock is still behind after that, one
// transaction makes a correction (`ledger/clock/correct-clock.ts`): it moves the ledger's time back,
// subtracts that amount from what was written since the jump, and removes what followed only from
// the wrong time. The ledger's time never goes back to before the jump.
import { DAY_MS } from '../schedule/time.ts';
import type { Instant } from '../shared/instant.ts';

/** A smaller jump is not recorded, and a smaller step back is waited out. */
export const MIN_JUMP_MS = 10_000;
/** How long the clock must stay behind before the ledger goes back to it. */
export const CONFIRMATION_MS = 10_000;
/** How far two measurements of the same change of the clock may differ. */
export const TOLERANCE_MS = 2000;
/** For how long a jump can explain a step back that does not return to a time inside it. */
export const MAX_JUMP_AGE_MS = 7 * DAY_MS;

/** The ledger's time went from `startedAt` to `endedAt` between two consecutive transactions. */
export interface ClockJump {
  readonly startedAt: Instant;
  readonly endedAt: Instant;
  /** The number of the last event before it. */
  readonly afterEvent: number;
  /** Whether a running server saw it happen in much less time, by its monotonic clock. */
  readonly sudden: boolean;
}

export interface StepBack {
  readonly ledgerTime: Instant;
  readonly clock: Instant;
  /** A server that finds the step as it starts measures it too short, by the time it was down. */
  readonly atStartup: boolean;
}

/** Every time after the start of `jump` is too late by `errorMs`. */
export interface ClockError {
  readonly jump: ClockJump;
  readonly errorMs: number;
}

export interface Explanation {
  /** Newest first. */
  readonly errors: readonly ClockError[];
  /** How far the ledger's time is ahead of the clock, once any downtime is added to it. */
  readonly aheadByMs: number;
  /** Whether the step reverses a sudden jump. Otherwise the jump may well have been true. */
  readonly certain: boolean;
}

/** The clock of the worker that last reported with its times. */
export interface WorkerClock {
  readonly heardAt: Instant;
  /** How far it was behind the ledger's time. */
  readonly lagMs: number;
}

export const lengthOfJump = ({ startedAt, endedAt }: ClockJump): number => endedAt - startedAt;

/** Returns the jumps that a step back reverses, or undefined if the step is not explained. */
export function explainStep(jumps: readonly ClockJump[], step: StepBack): Explanation | undefined {
  const stepMs = step.ledgerTime - step.clock;
  const newestFirst = jumps.toSorted((a, b) => b.startedAt - a.startedAt);
  const matching = newestFirst.filter(
    (jump) =>
      step.ledgerTime - jump.endedAt <= MAX_JUMP_AGE_MS &&
      stepMs <= lengthOfJump(jump) + TOLERANCE_MS &&
      stepMs >= lengthOfJump(jump) / 2,
  );

  const reversed = matching.find(
    (jump) => jump.sudden && (step.atStartup || stepMs >= lengthOfJump(jump) - TOLERANCE_MS),
  );
  if (reversed) {
    const length = lengthOfJump(reversed);
    const errorMs = step.atStartup ? length : Math.min(length, stepMs);
    const aheadByMs = Math.max(errorMs, stepMs);
    return { errors: [{ jump: reversed, errorMs }], aheadByMs, certain: true };
  }

  // A jump at start-up is part downtime and part error. The longest jumps are blamed first.
  const candidates = newestFirst
    .filter((jump) => jump.endedAt > step.clock || matching.includes(jump))
    .sort((a, b) => lengthOfJump(b) - lengthOfJump(a));
  const errors: ClockError[] = [];
  let unexplainedMs = stepMs;
  for (const jump of candidates) {
    const errorMs = Math.min(unexplainedMs, lengthOfJump(jump));
    errors.push({ jump, errorMs });
    unexplainedMs -= errorMs;
    if (unexplainedMs > TOLERANCE_MS) continue;
    errors.sort((a, b) => b.jump.startedAt - a.jump.startedAt);
    return { errors, aheadByMs: stepMs, certain: false };
  }
  return undefined;
}

/**
 * Whether a worker's clock speaks against an uncertain explanation: the last worker to report since
 * the jump agreed with the ledger's time, and not with the clock that has stepped back.
 */
export const isContradicted = (
  { errors, aheadByMs, certain }: Explanation,
  worker: WorkerClock | null,
): boolean =>
  !certain &&
  worker !== null &&
  errors.some(({ jump }) => worker.heardAt > jump.startedAt) &&
  worker.lagMs < aheadByMs / 2;

/** The recent jump that a worker's clock did not make, if that is why it lags by so much. */
export const jumpMissedByWorker = (
  jumps: readonly ClockJump[],
  lagMs: number,
  now: Instant,
): ClockJump | undefined =>
  jumps.find(
    (jump) =>
      now - jump.endedAt <= MAX_JUMP_AGE_MS && Math.abs(lengthOfJump(jump) - lagMs) <= MIN_JUMP_MS,
  );
