import { messageOf, RunUncertainError } from '../errors.ts';
import type { Answers } from '../transport/send-reports.ts';
import { within } from '../wait.ts';
import type { Call } from './call.ts';
import type { Declined } from './options.ts';
import { verifyRun } from './verify-run.ts';
import { watchHolder } from './watch-holder.ts';

/** Plain work is promised a start within 5 s. */
const PLAIN_WAIT = 4000;
/** Each round follows a lapse or a verdict. More than a few means that others keep stepping in. */
const MOST_ROUNDS = 10;

type Start = Answers['start'];

export interface Attempt {
  readonly key: string;
  /** Monotonic. */
  readonly startedAt: number;
  /** The ledger's number for it, once known. */
  number: number | undefined;
  /** Plain work may begin before this settles. Undefined if the start was never recorded. */
  readonly start: Promise<Start | undefined>;
  /** Aborted when the attempt is over, which stops all that goes on in its background. */
  readonly over: AbortController;
}

/** Resolves to an attempt whose work may begin, or to the reason why there is none. */
export async function startAttempt(call: Call): Promise<Attempt | Declined> {
  for (let round = 1; ; round++) {
    const attempt = requestStart(call);
    const start = await (call.guarded
      ? attempt.start
      : within(
          call.runtime,
          PLAIN_WAIT,
          attempt.start.then((answer) => answer ?? null),
        ));

    if (start === undefined) call.warn('The ledger has not answered. The work starts anyway.');
    if (!start || start.status === 'STARTED') return attempt;
    if (start.status === 'ALREADY_SUCCEEDED') return 'already-succeeded';
    if (start.status === 'HALTED') return 'halted';

    const run = call.locate(start.run);
    if (round >= MOST_ROUNDS) {
      if (start.status === 'HELD') return 'held';
      throw new RunUncertainError(run.id, 'the run keeps changing');
    }
    const declined = await (start.status === 'HELD' ? watchHolder : verifyRun)(call, run);
    if (declined) return declined;
  }
}

function requestStart(call: Call): Attempt {
  const { revision, snapshot, idempotent, verify } = call.options;
  const plain = !call.guarded;
  const key = call.runtime.uuid();
  const startedAt = call.runtime.monotonic();
  const over = new AbortController();

  const answer = call
    .tell(
      'start',
      () => ({
        run: call.runKey,
        attemptKey: key,
        revision,
        snapshot,
        plain,
        // Looking is better than repeating, however harmless.
        idempotent: verify ? undefined : idempotent,
        times: call.times(startedAt),
      }),
      plain ? { timeout: Infinity, signal: over.signal } : {},
    )
    .then((startRun) => {
      call.locate(startRun.run);
      call.guarded ||= startRun.status !== 'STARTED' || startRun.run.job.experiment !== null;
      attempt.number = startRun.attempt ?? undefined;
      return startRun;
    });

  const start = answer.catch((error: unknown) => {
    if (!plain) throw error;
    if (!over.signal.aborted) call.warn(`Its start was not recorded. ${messageOf(error)}`);
    return undefined;
  });
  const attempt: Attempt = { key, startedAt, number: undefined, start, over };
  return attempt;
}
