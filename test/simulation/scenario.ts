import type { JobInput } from '@runledger/sdk';
import type { Dice } from './world/dice.ts';

/** A job, and how the team that owns it runs it. */
export interface JobPlan {
  readonly name: string;
  readonly definition: JobInput;
  /** Where it runs. The other machines start it only by mistake, with the chance `duplication`. */
  readonly machine: string;
  readonly duplication: number;
  readonly guarded: boolean;
  readonly namesWindow: boolean;
  /** Through `reportCohorts`. */
  readonly together: boolean;
  readonly remedy: 'verify' | 'idempotent' | 'none';
  readonly retries: number;
  /** The chance that an execution goes wrong. */
  readonly flakiness: number;
  /** A cohort whose work does not run until the faults stop. */
  readonly silent: string | null;
}

const COHORTS = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k', 'l'];

// Seconds stand for the minutes of a real job, so that windows, leases and faults overlap often.
const anySchedule = (dice: Dice, phased: boolean) => {
  const seconds = dice.between(2, 4);
  if (!phased) return { within: `${seconds + 1}s` };
  return dice.chance(0.8)
    ? { every: `${seconds}s` }
    : { cron: `*/${seconds} * * * * *`, timezone: 'UTC' };
};
const anyGrace = (dice: Dice) => dice.pick(['1s', '1500ms', '3s', '5s']);
const anyCohorts = (dice: Dice) => COHORTS.slice(0, dice.between(2, COHORTS.length));
const anyLease = (dice: Dice) => dice.pick(['1s', '2s', '4s']);

export const anyChange = (dice: Dice, { definition }: JobPlan): Partial<JobInput> =>
  dice.pick<Partial<JobInput>>([
    { grace: anyGrace(dice) },
    { grace: anyGrace(dice) },
    { schedule: anySchedule(dice, !definition.schedule?.within) },
    { cohorts: anyCohorts(dice) },
    { lease: anyLease(dice) },
    { tolerance: dice.between(0, 2) },
    { onBreach: dice.pick(['ALERT', 'FREEZE', 'ROLLBACK'] as const) },
    { mode: dice.pick(['SHADOW', 'ENFORCE'] as const) },
  ]);

function anyJob(dice: Dice, index: number, machines: readonly string[]): JobPlan {
  const name = `job-${index}`;
  const experiment = index === 0 ? 'loot' : dice.pick(['loot', 'shop', null, null]);
  const guarded = Boolean(experiment) || dice.chance(0.4);
  const phased = dice.chance(0.85);
  const cohorts = anyCohorts(dice);
  return {
    name,
    guarded,
    definition: {
      ...{ name, cohorts, experiment },
      schedule: anySchedule(dice, phased),
      grace: anyGrace(dice),
      lease: anyLease(dice),
    },
    machine: dice.pick(machines),
    duplication: dice.pick([0, 0.3, 0.8]),
    namesWindow: phased && dice.chance(0.6),
    together: guarded && dice.chance(0.2),
    remedy: dice.pick(['verify', 'idempotent', 'none', 'none'] as const),
    retries: dice.pick([0, 0, 2]),
    flakiness: dice.pick([0, 0.1, 0.4]),
    silent: dice.chance(0.3) ? dice.pick(cohorts) : null,
  };
}

const names = (kind: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${kind}-${index}`);

export function anyScenario(dice: Dice) {
  const workers = names('worker', dice.between(2, 3));
  return {
    workers,
    watchdogs: names('watchdog', dice.pick([1, 1, 2])),
    channels: names('channel', dice.pick([1, 1, 2])),
    jobs: Array.from({ length: dice.between(2, 4) }, (_, index) => anyJob(dice, index, workers)),
    /** For how long things go wrong. */
    stormLength: dice.pick([6000, 6000, 6000, 9000, 9000, 12_000, 24_000]),
  };
}
