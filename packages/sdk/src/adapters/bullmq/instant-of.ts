import type { Job } from 'bullmq';

/**
 * The instant for which a job scheduler made this job. Its id is `repeat:<scheduler>:<instant>`,
 * and is the one record of it that retries and delays leave alone.
 */
export function instantOf({ id }: Pick<Job, 'id'>): number | undefined {
  const digits = /^repeat:.*:(\d+)$/s.exec(id ?? '')?.[1];
  return digits === undefined ? undefined : Number(digits);
}
