import { batches } from './batches.ts';
import { cohorts } from './cohorts.ts';
import { singleReports } from './complete-run.ts';
import type { Scenario } from './harness/scenario.ts';
import { history } from './history.ts';
import { idle } from './idle.ts';
import { missedCohorts, missedJobs } from './many-misses.ts';
import { memory } from './memory.ts';
import { oneMiss } from './one-miss.ts';
import { overhead } from './overhead.ts';
import { refusals } from './refusals.ts';
import { soak } from './soak.ts';
import { storage } from './storage.ts';
import { subscribers } from './subscribers.ts';

export const SCENARIOS: readonly Scenario[] = [
  singleReports,
  batches,
  cohorts,
  overhead,
  oneMiss,
  missedCohorts,
  missedJobs,
  subscribers,
  idle,
  memory,
  refusals,
  storage,
  history,
  soak,
];
