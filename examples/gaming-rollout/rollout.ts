export const JOB = 'refresh-matchmaking';
export const EXPERIMENT = 'skill-matching';
export const COHORTS = ['control', 'treatment-a', 'treatment-b'];

// In milliseconds. The grace is longer than the period, so several windows are open at once.
export const PERIOD = 2000;
export const GRACE = 5000;
