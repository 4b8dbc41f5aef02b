import type { Job } from '../domain/job.ts';
import { didYouMean } from '../domain/near-miss.ts';
import { notFound, Refusal } from '../domain/refusal.ts';
import { listNames } from '../store/queries/list-jobs.ts';
import type { Reader } from '../store/reader.ts';
import { jobs } from '../store/tables.ts';
import type { Call } from './ledger.ts';

const MAX_CANDIDATES = 10_000;

/** A refusal that a look at the other names may improve. */
export class UnknownName extends Refusal {
  constructor(
    readonly kind: 'job' | 'experiment',
    readonly given: string,
  ) {
    super('NOT_FOUND', `There is no ${kind} "${given}".`);
  }
}

export async function knownJob(db: Reader, name: string): Promise<Job> {
  const job = await db.get(jobs, { name });
  if (!job) throw new UnknownName('job', name);
  return job;
}

export function requirePresent(job: Job): void {
  if (job.removedAt !== null) {
    throw notFound(`The job "${job.name}" was removed. Define it again to go on with it.`);
  }
}

/** Adds a near miss to an unknown name. The search is made here, where it holds up no writer. */
export async function suggestingNames<Result>(
  { ledger, caller }: Call,
  outcome: Promise<Result>,
): Promise<Result> {
  try {
    return await outcome;
  } catch (error) {
    if (!(error instanceof UnknownName)) throw error;
    const column = error.kind === 'job' ? 'name' : 'experiment';
    const names = await listNames(ledger.db, column, caller.jobs, MAX_CANDIDATES);
    throw notFound(error.message + didYouMean(error.given, names));
  }
}
