import { LedgerRefusedError } from '../errors.ts';
import type { Connection } from '../transport/connect.ts';
import { unavailable } from '../transport/explain-failure.ts';
import { mayPass } from '../transport/keep-trying.ts';
import { perLine } from '../transport/per-line.ts';
import type { TryLimits } from '../transport/send.ts';
import { backoff, unlessAborted, within } from '../wait.ts';
import { addresseeAt } from './addressee.ts';
import type { Disk } from './disk.ts';
import { labelsOf, tagOfJob, type Label } from './kept-report.ts';
import { sendKept, type Errand } from './send-kept.ts';

/** A folder that takes longer to list is passed over: it must not stop every job. */
const LONGEST_LOOK = 3000;
/** All that a call gives to the reports of other jobs, and the least time between two such rounds. */
const ROUND = 2000;
const PAUSES = { first: 1000, longest: 15_000 };

type ByJob = Map<string, Label[]>;

/** Sends kept reports unasked, for one process, ledger and key. */
class Courier {
  #looking: Promise<ByJob> | undefined;
  readonly #jobsUnderWay = new Map<string, Promise<void>>();
  #nextRoundAt = -Infinity;
  #comingBack = false;
  /** Files that are still there, and that this process has no more to do with. */
  readonly #passedOver = new Set<string>();

  /**
   * One try at the job's kept reports. A start must follow them: the ledger would otherwise let
   * guarded work repeat a success that it has not heard of.
   */
  async sendAhead(
    connection: Connection,
    job: string,
    defined: boolean,
    limits: TryLimits,
  ): Promise<void> {
    const { runtime } = connection;
    const disk = runtime.disk();
    if (!disk) return;
    const looking = unlessAborted(this.#look(connection, disk), limits.signal);
    const waiting = await within(runtime, Math.min(LONGEST_LOOK, limits.timeout), looking);
    if (!waiting?.size) return;
    const tag = tagOfJob(job);
    const labels = waiting.get(tag);
    if (!labels) return;

    const unsent = (): Error =>
      unavailable(connection.endpoint(), `it has yet to take the reports kept in ${disk.place}`);
    let sending = this.#jobsUnderWay.get(tag);
    if (!sending) {
      sending = this.#send({ connection, disk, limits, defined }, labels)
        .catch((error: unknown) => {
          // The start will meet the same refusal. An abort is no concern of the calls that joined.
          if (!(error instanceof LedgerRefusedError)) throw mayPass(error) ? error : unsent();
        })
        .finally(() => this.#jobsUnderWay.delete(tag));
      this.#jobsUnderWay.set(tag, sending);
    }
    const sent = unlessAborted(sending, limits.signal).then(() => true);
    if (!(await within(runtime, limits.timeout, sent))) throw unsent();
  }

  /** Gives a moment to the reports of the other jobs. Never rejects. */
  async sendBeside(connection: Connection, job: string): Promise<void> {
    const { runtime } = connection;
    if (runtime.monotonic() < this.#nextRoundAt) return;
    this.#nextRoundAt = runtime.monotonic() + ROUND;
    if (!(await this.#makeRound(connection, tagOfJob(job)))) this.comeBack(connection);
  }

  /** Keeps trying for as long as something else keeps the process alive. */
  comeBack(connection: Connection, failures = 0): void {
    const { runtime } = connection;
    if (this.#comingBack) return;
    this.#comingBack = true;
    runtime.later(backoff(runtime, failures, PAUSES), () => {
      this.#comingBack = false;
      void this.#makeRound(connection).then((done) => {
        if (!done) this.comeBack(connection, failures + 1);
      });
    });
  }

  /** Resolves to false if it is worth trying again. */
  async #makeRound(connection: Connection, exceptJob?: string): Promise<boolean> {
    const disk = connection.runtime.disk();
    if (!disk) return true;
    const leave = new AbortController();
    const limits = { timeout: Infinity, signal: leave.signal };
    const round = this.#look(connection, disk).then(async (waiting) => {
      const labels = [...waiting].flatMap(([job, kept]) => (job === exceptJob ? [] : kept));
      await this.#send({ connection, disk, limits }, labels);
      return true;
    });
    const done = await within(connection.runtime, ROUND, round).catch(
      (error: unknown) => !mayPass(error),
    );
    if (done === undefined) leave.abort();
    return done ?? false;
  }

  #send(errand: Omit<Errand, 'onFate'>, labels: readonly Label[]): Promise<void> {
    return sendKept({ ...errand, onFate: ({ name }) => this.#passedOver.add(name) }, labels);
  }

  /** Calls that come together share one look. A folder that cannot be read holds nothing for us. */
  #look(connection: Connection, disk: Disk): Promise<ByJob> {
    return (this.#looking ??= disk
      .list()
      .then((names) => this.#sort(connection, names))
      .catch((): ByJob => new Map())
      .finally(() => (this.#looking = undefined)));
  }

  #sort(connection: Connection, names: readonly string[]): ByJob {
    const present = new Set(names);
    for (const name of this.#passedOver) if (!present.has(name)) this.#passedOver.delete(name);

    const addresseeOf = addresseeAt(connection.endpoint());
    const byJob: ByJob = new Map();
    for (const label of labelsOf(names)) {
      if (addresseeOf(label) !== 'this ledger' || this.#passedOver.has(label.name)) continue;
      const labels = byJob.get(label.job) ?? [];
      labels.push(label);
      byJob.set(label.job, labels);
    }
    return byJob;
  }
}

/** Throws if the settings are bad. */
export const courierOf = perLine(() => new Courier());
