import type { Logger } from 'pino';
import type { Progress } from './store/migrations/steps.ts';

const INTERVAL_MS = 2000;

/** Logs each step of a migration, and every two seconds how far a long one has got. */
export function progressLogger(log: Logger): (progress: Progress) => void {
  let last = { step: '', at: 0 };
  return ({ step, done, total }) => {
    const at = performance.now();
    if (step === last.step && done !== total && at - last.at < INTERVAL_MS) return;
    last = { step, at };
    log.info({ done, total }, `migrating the database: ${step}`);
  };
}
