import { batches } from './batches.ts';
import { cohortChanges } from './cohort-changes.ts';
import { cohorts } from './cohorts.ts';
import { singleReports } from './complete-run.ts';
import { exec } from './exec.ts';
import { features } from './features.ts';
import { gate } from './gate.ts';
import type { Scenario } from './harness/scenario.ts';
import { history } from './history.ts';
import { idle } from './idle.ts';
import { missedCohorts, missedJobs } from './many-misses.ts';
import { memory } from './memory.ts';
import { migration } from './migration.ts';
import { oneMiss } from './one-miss.ts';
import { overhead } from './overhead.ts';
import { everyPings, withinPings } from './pings.ts';
import { refusals } from './refusals.ts';
import { roundTrips } from './round-trips.ts';
import { soak } from './soak.ts';
import { storage } from './storage.ts';
import { subscribers } from './subscribers.ts';
import { twoServers, twoServersWithDelay } from './two-servers.ts';

export const SCENARIOS: readonly Scenario[] = [
  everyPings,
  withinPings,
  singleReports,
  batches,
  roundTrips,
  twoServers,
  twoServersWithDelay,
  cohorts,
  cohortChanges,
  gate,
  overhead,
  exec,
  oneMiss,
  missedCohorts,
  missedJobs,
  subscribers,
  idle,
  memory,
  refusals,
  storage,
  features,
  history,
  migration,
  soak,
];
