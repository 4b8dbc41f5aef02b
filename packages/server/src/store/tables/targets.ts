import type { TargetCohort } from '../../domain/targets/target-cohort.ts';
import type { Target } from '../../domain/targets/target.ts';
import { flag, json, number, table, text } from './table.ts';

export const targets = table<Target>('targets', ['name'], {
  name: text,
  description: text,
  experiments: json,
  recheckEvery: number,
  registeredAt: number,
  seenAt: number,
  fingerprint: text,
  version: number,
  leaseExpiresAt: number,
  leaseHolder: text,
  needsCheck: flag,
  nextCheckAt: number,
  pausedUntil: number,
  uncertainAt: number,
  confirmedAt: number,
  failures: number,
  lastError: text,
  alerts: json,
});

export const targetCohorts = table<TargetCohort>(
  'target_cohorts',
  ['target', 'experiment', 'cohort'],
  {
    target: text,
    experiment: text,
    cohort: text,
    rolledBack: flag,
    confirmed: flag,
    since: number,
    afterVersion: number,
  },
);
