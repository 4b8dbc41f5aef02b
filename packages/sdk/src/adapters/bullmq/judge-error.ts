import {
  DelayedError,
  RateLimitError,
  UnrecoverableError,
  WaitingChildrenError,
  WaitingError,
  type Job,
} from 'bullmq';
import type { Judge } from '../../report/call.ts';

/** With these, work hands its job back to the queue, to go on later without spending an attempt. */
const HAND_BACKS = [
  [DelayedError, 'DELAYED'],
  [WaitingError, 'WAITING'],
  [WaitingChildrenError, 'WAITING_FOR_CHILDREN'],
] as const;

/** Reads an error as BullMQ's worker will. `willRetry`, if given, is the user's own word. */
export function judgeFor(job: Job, willRetry: boolean | undefined): Judge {
  return (error, repeatable) => {
    const { name, message } = Object(error) as Partial<Error>;
    const is = (kind: new () => Error): boolean => error instanceof kind || name === kind.name;

    const code =
      message === new RateLimitError().message
        ? 'RATE_LIMITED'
        : HAND_BACKS.find(([kind]) => is(kind))?.[1];
    if (code) return { code, willRetry: true, final: true };
    if (is(UnrecoverableError)) return { willRetry: false, final: true };
    return { willRetry: willRetry ?? (repeatable && hasAttemptsLeft(job)), final: false };
  };
}

function hasAttemptsLeft(job: Job): boolean {
  const { queue: worker } = job as unknown as { queue: { opts: { maxStartedAttempts?: number } } };
  const { maxStartedAttempts = 0 } = worker.opts;
  if (maxStartedAttempts > 0 && job.attemptsStarted >= maxStartedAttempts) return false;
  return job.attemptsMade + 1 < (job.opts.attempts ?? 0);
}
