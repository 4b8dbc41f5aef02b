// Every outcome takes one path to the ledger. It is stamped when the work settles, and joins this
// queue. Reports that other processes kept on disk join the same queue, and `drain` sends them all.
// A report is written to disk if its answer is slow, a try fails or the process exits.
import { LedgerRefusedError, messageOf } from '../errors.ts';
import type { ReceiptFragment, RunKey } from '../generated/graphql.ts';
import type { Connection } from '../transport/connect.ts';
import { perEndpoint } from '../transport/per-endpoint.ts';
import { isRetryable, retryAfterOf, withRetry } from '../transport/retry.ts';
import type { TryLimits } from '../transport/send.ts';
import { backoff, unlessAborted, withTimeout } from '../wait.ts';
import { drain, warnOfKept } from './drain.ts';
import { QueuedReport, type StampedReport } from './queued-report.ts';
import { hashJobName, listFiles, MAX_REPORTS, selectFiles, type SpoolFile } from './spool-file.ts';
import { isSpoolDisabled } from './state-folder.ts';

/**
 * How long to wait for the ledger's response before writing a report to disk. The delay grows with
 * the number of reports in flight, because the ledger needs longer for many, and writing them all
 * would cost more than sending them.
 */
const WRITE_DELAY = { baseMs: 100, perReportMs: 5, maxMs: 3000 };
/** A folder that takes longer to list is skipped, so that it cannot block every job. */
const LIST_TIMEOUT_MS = 3000;
/** A call that makes many starts lists the folder at most this often. */
const LIST_INTERVAL_MS = 100;
/** Tries are short, so that one on a dead connection does not outlast the break by much. */
const MAX_TRY_MS = 6000;
/** The longest that a round of sending takes, and the least time between two that calls start. */
const ROUND_MS = 2000;
const ROUND_BACKOFF = { initialMs: 500, maxMs: 2000 };
const REFUSED_RETRY_MS = 60_000;

export interface StartContext {
  run: RunKey;
  /** When the call began, on the monotonic clock. It sees every report that was kept by then. */
  beganAt: number;
  /** Whether the call has its own definition, which replaces any that a kept report has. */
  hasDefinition: boolean;
  /** Reports that were last refused before this monotonic time are tried again. */
  retryRefusedBefore: number;
}

/** The undelivered reports of a process, for one ledger and key. */
class ReportQueue {
  readonly #byJob = new Map<string, Set<QueuedReport>>();
  #awaited = 0;
  #scanning: Promise<void> | undefined;
  /** When the last completed listing began. */
  #scannedAt = -Infinity;
  #nextRoundAt = -Infinity;
  #nextTimerAt = Infinity;

  /**
   * Queues a report before it returns, and waits up to `timeout` for the ledger. Resolves to the
   * receipt, or to sentences that say why there is none and what became of the report.
   */
  async send(
    connection: Connection,
    report: StampedReport,
    timeout: number,
  ): Promise<ReceiptFragment | string> {
    const { runtime } = connection;
    const job = hashJobName(report.input.run.job);
    const entry = this.#add(job, new QueuedReport(connection, report));
    const { baseMs, perReportMs, maxMs } = WRITE_DELAY;
    const save = (): void => void entry.save();
    const cancelSave = runtime.after(Math.min(baseMs + perReportMs * this.#awaited++, maxMs), save);

    entry.awaited = true;
    const failure = await withRetry(
      runtime,
      { timeout, maxTryMs: MAX_TRY_MS, onRetry: save },
      (limits) => drain(connection, [entry], limits),
    ).catch((error: unknown) => error);
    entry.awaited = false;
    this.#awaited--;
    cancelSave();

    const { result } = entry;
    const isKept = !result || result.status === 'left';
    // Without a state folder only a cancellation stays queued, because it frees a lease.
    const mayStay =
      runtime.disk() !== undefined || (report.kind === 'cancel' && !isSpoolDisabled());
    if (!isKept || !mayStay) this.#forget(job, entry);
    if (result?.status === 'sent') return result.receipt;
    const reason = messageOf(result && 'error' in result ? result.error : failure);
    if (!isKept) return reason;
    this.#scheduleRound(connection, failure);
    return `${reason} ${await entry.saveBriefly()}`;
  }

  /**
   * Tries once to send the job's earlier reports. This must finish before a start is sent.
   * Otherwise the ledger could let guarded work repeat a success that it has not received yet.
   */
  async sendBeforeStart(
    connection: Connection,
    { run, beganAt, hasDefinition, retryRefusedBefore }: StartContext,
    limits: TryLimits,
  ): Promise<void> {
    const { runtime } = connection;
    if (this.#scannedAt <= Math.max(beganAt, runtime.monotonic() - LIST_INTERVAL_MS)) {
      const scanned = unlessAborted(this.#scan(connection), limits.signal);
      await withTimeout(runtime, Math.min(LIST_TIMEOUT_MS, limits.timeout), scanned);
    }
    // The outcome that another cohort is sending right now says nothing about this one.
    const entries = this.#due(this.#byJob.get(hashJobName(run.job)), retryRefusedBefore).filter(
      ({ awaited, report }) => !awaited || !differ(report?.input.run.cohort, run.cohort),
    );
    for (const entry of entries) entry.superseded ||= hasDefinition;
    await drain(connection, entries, limits).catch((error: unknown) => {
      this.#scheduleRound(connection, error);
      // A refusal is ignored, because the start will get the same one.
      if (isRetryable(error) || !(error instanceof LedgerRefusedError)) throw error;
    });
    warnOfKept(connection, entries);
  }

  /** Spends up to `ROUND_MS` sending the reports of other jobs. It never rejects. */
  async sendOtherJobs(connection: Connection, job: string): Promise<void> {
    const now = connection.runtime.monotonic();
    if (now < this.#nextRoundAt) return;
    this.#nextRoundAt = now + ROUND_MS;
    await this.#round(connection, 0, hashJobName(job));
  }

  /** Adds the files that are not in the queue yet, and returns all reports that are to be sent. */
  takeAll(connection: Connection, files: readonly SpoolFile[]): QueuedReport[] {
    this.#addFiles(connection, files);
    return this.#due(this.#entries(), Infinity);
  }

  /** Sends what no call is waiting for, and schedules the next round if anything remains. */
  async #round(connection: Connection, failures: number, exceptJob?: string): Promise<void> {
    const { runtime } = connection;
    const stop = new AbortController();
    const round = this.#scan(connection).then(async () => {
      const due = this.#due(this.#entries(exceptJob), runtime.monotonic() - REFUSED_RETRY_MS);
      const unattended = due.filter(({ awaited }) => !awaited);
      await drain(connection, unattended, { timeout: Infinity, signal: stop.signal });
    });
    const failure = await withTimeout(runtime, ROUND_MS, round).catch((error: unknown) => error);
    stop.abort();
    this.#scheduleRound(connection, failure, failures);
  }

  /** Retries in the background, for as long as something else keeps the process alive. */
  #scheduleRound(connection: Connection, failure: unknown, failures = 0): void {
    const { runtime } = connection;
    if (this.#nextTimerAt <= runtime.monotonic() + ROUND_BACKOFF.maxMs) return;
    const waiting = this.#entries().filter(({ awaited, done }) => !awaited && !done);
    if (waiting.length === 0) return;
    const isRefused = failure instanceof LedgerRefusedError && !isRetryable(failure);
    const delayMs =
      isRefused || waiting.every(({ result }) => result)
        ? REFUSED_RETRY_MS
        : retryAfterOf(failure) + backoff(runtime, failures, ROUND_BACKOFF);
    const at = runtime.monotonic() + delayMs;
    if (at >= this.#nextTimerAt) return;
    this.#nextTimerAt = at;
    runtime.afterUnref(delayMs, () => {
      if (this.#nextTimerAt !== at) return;
      this.#nextTimerAt = Infinity;
      void this.#round(connection, failures + 1);
    });
  }

  /** Concurrent calls share one listing. An unreadable folder counts as empty. */
  #scan(connection: Connection): Promise<void> {
    const scan = async (): Promise<void> => {
      const [disk, now] = [connection.runtime.disk(), connection.runtime.monotonic()];
      const files = disk ? await listFiles(disk).catch(() => []) : [];
      this.#addFiles(connection, selectFiles(files, connection.endpoint()).own);
      this.#scannedAt = now;
    };
    return (this.#scanning ??= scan().finally(() => (this.#scanning = undefined)));
  }

  /** A finished report is remembered until its file has gone, so that it is sent only once. */
  #addFiles(connection: Connection, files: readonly SpoolFile[]): void {
    const unknown = new Map(files.map((file) => [file.name, file]));
    for (const [job, entries] of this.#byJob) {
      for (const entry of entries) {
        if (!unknown.delete(entry.fileName ?? '') && entry.done) this.#forget(job, entry);
      }
    }
    for (const file of unknown.values()) this.#add(file.job, new QueuedReport(connection, file));
  }

  #add(job: string, entry: QueuedReport): QueuedReport {
    const entries = this.#byJob.get(job) ?? new Set();
    this.#byJob.set(job, entries.add(entry));
    const [oldest = entry] = entries;
    if (entries.size > MAX_REPORTS) this.#forget(job, oldest);
    return entry;
  }

  #forget(job: string, entry: QueuedReport): void {
    entry.release();
    const entries = this.#byJob.get(job);
    if (entries?.delete(entry) && entries.size === 0) this.#byJob.delete(job);
  }

  #entries(exceptJob?: string): QueuedReport[] {
    return [...this.#byJob].flatMap(([job, entries]) => (job === exceptJob ? [] : [...entries]));
  }

  #due(entries: Iterable<QueuedReport> = [], refusedBefore: number): QueuedReport[] {
    return [...entries].filter((entry) => {
      if (!entry.done && entry.resultAt <= refusedBefore) entry.result = undefined;
      return !entry.result;
    });
  }
}

const differ = (a?: string | null, b?: string | null): boolean => a != null && b != null && a !== b;

/** Returns the queue for a connection. Throws if the connection's URL or key is unusable. */
export const queueFor = perEndpoint(() => new ReportQueue());
