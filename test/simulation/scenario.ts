import type { JobInput } from '@runledger/sdk';
import type { TargetKind } from './actors/flag-service.ts';
import type { ReportCall } from './model/events.ts';
import { MINIMUM_COUNTS } from './model/reality/counts.ts';
import type { SeededRandom } from './world/seeded-random.ts';

/** A job, and how the team that owns it runs it. */
export interface JobPlan {
  readonly name: string;
  readonly definition: JobInput;
  readonly client: ReportCall['client'];
  /** The machine that runs the job, or is its leader. */
  readonly machine: string;
  /** Every machine, that one first. */
  readonly machines: readonly string[];
  /** What the other machines do in each window. */
  readonly others:
    | 'nothing'
    | 'run their share'
    | 'run it by mistake'
    | 'run it too'
    | 'skip'
    | 'skip as elsewhere';
  /** What the new release changes: the job's revision, or the cohorts of its inline definition. */
  readonly deploy: 'nothing' | 'revision' | 'cohorts';
  readonly guarded: boolean;
  readonly namesWindow: boolean;
  readonly recovery: 'verify' | 'idempotent' | 'none';
  readonly retries: number;
  /** Whether the work is synchronous, so that it blocks the event loop for as long as it takes. */
  readonly blocks: boolean;
  /** Whether a script that pings sends `/start`, and whether it sends a run id. */
  readonly pings: 'finish' | 'start and finish' | 'with a run id';
  /** The chance that an execution goes wrong. */
  readonly flakiness: number;
  /** The same for its fallback. Null if its workers have none. */
  readonly fallbackFlakiness: number | null;
  /** Whether a listener calls `report` again for the window whose breach caused a rollback. */
  readonly listens: boolean;
  /** A cohort whose work does not run until the faults stop. */
  readonly silentCohort: string | null;
}

/** The cohort that the new release adds to an inline definition. */
export const NEW_COHORT = 'new';
/** Only a grace of over 15 s has a part in which a short outage shields no cohort. */
export const LONG_GRACE = { periodMs: 8000, graceMs: 20_000 };

/**
 * What a seed is for. `everything` mixes all kinds of worker and fault. The others have fewer, so
 * that the ledger is mostly healthy and its decisions can be judged closely.
 */
type Focus = 'everything' | 'late reports' | 'dead work' | 'small jobs' | 'long grace' | 'recovery';

/** How the first cohort of every job becomes the control, if it does. */
type Control = 'none' | 'named' | 'by default';

const TREATMENTS = ['b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k', 'l'];

// Seconds stand for the minutes of a real job, so that windows, leases and faults overlap often.
const randomSchedule = (random: SeededRandom, hasFixedWindows: boolean) => {
  const seconds = random.between(2, 4);
  if (!hasFixedWindows) return { within: `${seconds + 1}s` };
  return random.chance(0.8)
    ? { every: `${seconds}s` }
    : { cron: `*/${seconds} * * * * *`, timezone: 'UTC' };
};
const randomGrace = (random: SeededRandom) => random.pick(['1s', '1500ms', '3s', '5s']);
/** Most jobs have few cohorts, because a seed's cost grows with them. */
function randomCohorts(random: SeededRandom, client: JobPlan['client'], first: string) {
  const most = client.startsWith('report') ? random.pick([3, 3, 3, 3, 5, TREATMENTS.length]) : 2;
  return [first, ...TREATMENTS.slice(0, random.between(1, most))];
}
const randomLease = (random: SeededRandom) => random.pick(['1s', '2s', '4s']);

export const randomChange = (
  random: SeededRandom,
  { definition, client }: JobPlan,
): Partial<JobInput> =>
  random.pick<Partial<JobInput>>([
    { grace: randomGrace(random) },
    { grace: randomGrace(random) },
    { schedule: randomSchedule(random, !definition.schedule?.within) },
    { cohorts: randomCohorts(random, client, definition.cohorts![0]!) },
    { lease: randomLease(random) },
    { tolerance: random.between(0, 2) },
    { advanceAfter: random.between(1, 3) },
    { onBreach: random.pick(['ALERT', 'FREEZE', 'ROLLBACK'] as const) },
    { onWidespread: random.pick(['ALERT', 'FREEZE', 'ROLLBACK'] as const) },
    { mode: random.pick(['SHADOW', 'ENFORCE'] as const) },
  ]);

function randomJob(
  random: SeededRandom,
  index: number,
  workers: readonly string[],
  control: Control,
): JobPlan {
  const { pick, chance } = random;
  const name = `job-${index}`;
  const client = pick<JobPlan['client']>([
    ...(['report', 'report', 'report', 'reportCohorts', 'exec'] as const),
    index === 0 ? 'reportCohorts' : 'ping',
  ]);
  const usesSdk = client.startsWith('report');
  const experiment = index === 0 ? 'loot' : pick<string | null>(['loot', 'shop', null, null, null]);
  const guarded =
    client !== 'ping' && (Boolean(experiment) || client === 'reportCohorts' || chance(0.3));
  const deploy =
    client === 'ping'
      ? 'nothing'
      : pick<JobPlan['deploy']>([
          'nothing',
          'nothing',
          'revision',
          usesSdk ? 'cohorts' : 'nothing',
        ]);
  // With a guard, a replica that skips before the leader starts would take the leader's turn.
  const skips = guarded
    ? 'skip as elsewhere'
    : pick(['skip', 'skip', 'skip as elsewhere'] as const);
  const others = pick<JobPlan['others']>([
    'nothing',
    'run it by mistake',
    guarded ? 'run it too' : 'run it by mistake',
    ...(client !== 'ping' ? ([skips, guarded ? 'run it too' : skips] as const) : []),
  ]);
  const hasFixedWindows = chance(0.75);
  const cohorts = randomCohorts(random, client, control === 'by default' ? 'control' : 'a');
  const machine = pick(workers);
  return {
    ...{ name, client, others, deploy, guarded },
    definition: {
      ...{ name, cohorts },
      experiment: client === 'ping' ? null : experiment,
      // Only one job names the control, which then applies to its whole experiment.
      control: index === 0 && control === 'named' ? 'a' : null,
      onWidespread: pick(['FREEZE', 'FREEZE', 'FREEZE', 'FREEZE', 'ALERT', 'ROLLBACK'] as const),
      schedule: randomSchedule(random, hasFixedWindows),
      grace: randomGrace(random),
      lease: randomLease(random),
      tolerance: pick([0, 0, 0, 0, 1, 2]),
      atLeast: client !== 'ping' && chance(0.4) ? MINIMUM_COUNTS : null,
      // The old release of some jobs states no revision.
      revision: deploy === 'revision' && chance(0.5) ? 'v1' : null,
    },
    machine,
    machines: [machine, ...workers.filter((each) => each !== machine)],
    namesWindow: hasFixedWindows && chance(0.6),
    recovery: pick(['verify', 'idempotent', 'none', 'none'] as const),
    retries: usesSdk ? pick([0, 0, 2]) : 0,
    blocks: usesSdk && chance(0.25),
    pings: pick(['finish', 'start and finish', 'with a run id'] as const),
    flakiness: pick([0, 0.15, 0.3, 0.5]),
    ...{ fallbackFlakiness: null, listens: false },
    silentCohort: chance(0.3) ? pick(cohorts) : null,
  };
}

/** Turns a job into one of an experiment, whose work seldom goes wrong by itself. */
function inRollout(random: SeededRandom, job: JobPlan, focus: Focus): JobPlan {
  const { pick, between, chance } = random;
  const { definition } = job;
  const isVaried = focus !== 'small jobs' && focus !== 'long grace';
  const clients = ['report', 'report', 'report', 'exec', 'ping'] as const;
  const client = pick<JobPlan['client']>(
    isVaried ? [...clients, 'reportCohorts'] : [...clients, 'ping', 'ping'],
  );
  const treatments = TREATMENTS.slice(
    0,
    client === 'report' || focus === 'dead work'
      ? pick(focus === 'dead work' ? [1, 2, 3, 4] : [1, 2])
      : between(1, 2),
  );
  const cohorts = [definition.cohorts![0]!, ...treatments];
  const hasFixedWindows = client === 'ping' || !isVaried || chance(0.8);
  const timing: Record<string, Partial<JobInput>> = {
    'small jobs': { schedule: { every: '3s' }, grace: '1s', cohorts: ['a'] },
    'long grace': {
      schedule: { every: `${LONG_GRACE.periodMs}ms` },
      grace: `${LONG_GRACE.graceMs}ms`,
      tolerance: 0,
    },
  };
  return {
    ...job,
    ...{ client, blocks: false, retries: 0, silentCohort: null },
    deploy: isVaried && client === 'report' && chance(0.15) ? 'cohorts' : 'nothing',
    definition: {
      ...definition,
      ...{
        cohorts,
        experiment: 'loot',
        revision: null,
        tolerance: pick([0, 0, focus === 'late reports' ? 1 : 0, 1]),
      },
      schedule: randomSchedule(random, hasFixedWindows),
      atLeast: client === 'ping' ? null : definition.atLeast,
      ...timing[focus],
    },
    others:
      client !== 'reportCohorts' && chance(focus === 'late reports' ? 0.9 : 0.5)
        ? 'run their share'
        : 'nothing',
    guarded: client !== 'ping',
    namesWindow: client === 'ping' || (hasFixedWindows && job.namesWindow),
    flakiness: isVaried ? pick([0, 0, 0, 0.15, 0.5]) : 0,
  };
}

/** Gives some jobs of an experiment a fallback, a listener and a bake time. */
function withRecovery({ pick, chance }: SeededRandom, job: JobPlan, focus: Focus): JobPlan {
  const { definition, client } = job;
  if (!definition.experiment) return job;
  const isAimed = focus === 'recovery';
  const hasFallback = client !== 'ping' && chance(isAimed ? 0.8 : 0.35);
  const bakes = focus !== 'long grace' && chance(isAimed ? 0.5 : 0.15);
  const deploys = isAimed && client !== 'ping' && job.deploy === 'nothing' && chance(0.3);
  return {
    ...job,
    definition: { ...definition, advanceAfter: bakes ? pick([2, 2, 3]) : 1 },
    deploy: deploys ? 'revision' : job.deploy,
    retries: isAimed && client.startsWith('report') ? pick([0, 0, 2]) : job.retries,
    fallbackFlakiness: hasFallback ? pick([0, 0.4, 0.8]) : null,
    listens: hasFallback && client !== 'exec' && chance(0.5),
  };
}

/** Makes the second job of some rollouts run after the first, if that has fixed windows. */
function withUpstream({ chance }: SeededRandom, jobs: readonly JobPlan[], focus: Focus) {
  const [first, second] = jobs;
  const mayDepend =
    (focus === 'dead work' || focus === 'recovery') && !first!.definition.schedule!.within;
  if (!second || !mayDepend || !chance(0.6)) return jobs;
  return [first!, { ...second, definition: { ...second.definition, after: [first!.name] } }];
}

const names = (kind: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${kind}-${index}`);

const times = <Item>(count: number, item: Item) => Array<Item>(count).fill(item);

export function randomScenario(random: SeededRandom) {
  const { pick, between, chance } = random;
  const focus = pick<Focus>([
    ...times(7, 'everything' as const),
    ...times(5, 'late reports' as const),
    ...times(5, 'dead work' as const),
    ...times(1, 'small jobs' as const),
    ...times(2, 'long grace' as const),
    ...times(5, 'recovery' as const),
  ]);
  const isMixed = focus === 'everything';
  const workers = names('worker', between(2, 3));
  const control = pick<Control>(
    focus === 'small jobs' ? ['none'] : ['none', 'named', 'by default'],
  );
  const jobCount = {
    everything: pick([2, 2, 3, 4]),
    'late reports': pick([1, 2, 2]),
    'dead work': pick([1, 1, 2]),
    'small jobs': 4,
    'long grace': 1,
    recovery: pick([1, 1, 2]),
  };
  const jobs = Array.from({ length: jobCount[focus] }, (_, index) => {
    const job = randomJob(random, index, workers, control);
    return withRecovery(random, isMixed ? job : inRollout(random, job, focus), focus);
  });
  return {
    focus,
    servers: names('server', pick([1, 1, 2])),
    // Some clocks are fast from the start, by more than a tenth of any job's period.
    workers: workers.map((name) => ({
      name,
      clockSkew: isMixed && chance(0.2) ? between(450, 900) : 0,
    })),
    watchdogs: names('watchdog', pick([1, 1, 2])),
    channels: names('channel', isMixed || focus === 'recovery' ? pick([1, 1, 2]) : 1),
    jobs: withUpstream(random, jobs, focus),
    target: chance(focus === 'recovery' ? 0.6 : 0.2)
      ? pick<TargetKind>([
          'LaunchDarkly',
          'LaunchDarkly',
          'custom',
          'custom',
          'custom, without read',
        ])
      : undefined,
    /** How long faults are injected for. */
    faultPhaseMs:
      focus === 'recovery'
        ? pick([18_000, 24_000])
        : pick([9000, 9000, 12_000, 12_000, 15_000, isMixed ? 24_000 : 15_000]),
    /** Whether the operator ends the last holds with a trial, and not with a resume. */
    endsWithTrial: chance(focus === 'recovery' ? 0.6 : 0.15),
  };
}
