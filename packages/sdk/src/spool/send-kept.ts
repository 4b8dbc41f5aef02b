import { isRefusal, messageOf } from '../errors.ts';
import { NowDocument, type JobInput } from '../generated/graphql.ts';
import type { Connection } from '../transport/connect.ts';
import { sendReports } from '../transport/send-reports.ts';
import { send, type TryLimits } from '../transport/send.ts';
import { defineKept } from './define-kept.ts';
import type { Disk } from './disk.ts';
import { isFinal } from './is-final.ts';
import { ageOf, decode, type KeptReport, type Label } from './kept-report.ts';

/** Few enough for one request, which keeps them in order, and for the limit on open files. */
const PAGE = 100;

/**
 * `gone`: another process was quicker. `dropped`: it is damaged, or refused for good.
 * `left`: it takes another key, or another user to read it.
 */
export type Fate = 'sent' | 'gone' | 'dropped' | 'left';

export interface Errand {
  connection: Connection;
  disk: Disk;
  /** For each request. */
  limits: TryLimits;
  /** The caller has just defined the job, which outdates any definition that was kept. */
  defined?: boolean;
  onFate: (label: Label, fate: Fate) => void;
}

interface Opened extends KeptReport {
  label: Label;
  /** When it was kept, on this process's monotonic clock. */
  keptAt: number;
}

/**
 * One try for each, oldest first. It throws if the ledger takes none at present. No file is locked:
 * each is removed only after the ledger's answer, and a report that arrives twice counts once.
 */
export async function sendKept(errand: Errand, labels: readonly Label[]): Promise<void> {
  for (let from = 0; from < labels.length; from += PAGE) {
    const reports = await open(errand, labels.slice(from, from + PAGE));
    const undefinable = await define(errand, reports);
    const errors = await post(errand, reports);

    const fates = reports.map((report): Promise<void> => {
      const { label, kind, input } = report;
      const error = errors.get(report);
      if (error === undefined) return settle(errand, label, 'sent');
      if (isRefusal(error, 'FORBIDDEN')) return settle(errand, label, 'left');
      if (!isFinal(error)) return Promise.reject(error);
      if (undefinable.has(label.job)) return settle(errand, label, 'left');

      const what = `${kind} at ${String(input.times.finishedAt)}`;
      errand.connection.warn(
        `${input.run.job}: A kept report (${what}) was refused, and is dropped. ${error.message}`,
      );
      return settle(errand, label, 'dropped');
    });
    for (const fate of await Promise.allSettled(fates)) {
      if (fate.status === 'rejected') throw fate.reason;
    }
  }
}

async function settle(
  { connection, disk, onFate }: Errand,
  label: Label,
  fate: Fate,
): Promise<void> {
  onFate(label, fate);
  if (fate !== 'sent' && fate !== 'dropped') return;
  await disk.remove(label.name).catch((error: unknown) => {
    connection.warn(`A kept report that is done with could not be removed: ${messageOf(error)}`);
  });
}

async function open(errand: Errand, labels: readonly Label[]): Promise<Opened[]> {
  const { connection, disk, limits } = errand;
  const { runtime } = connection;

  async function read(label: Label): Promise<(KeptReport & { label: Label }) | []> {
    const text = await disk.read(label.name).catch((error: unknown) => {
      connection.warn(`A kept report could not be read: ${messageOf(error)}`);
      return null;
    });
    const report = text == null ? undefined : decode(label, text);
    if (report) return { ...report, label };
    if (text != null) connection.warn(`${label.name} in ${disk.place} is damaged, and is dropped.`);
    await settle(errand, label, text === null ? 'left' : text === undefined ? 'gone' : 'dropped');
    return [];
  }

  const reports = (await Promise.all(labels.map(read))).flat();
  const [boot, monotonic] = [runtime.boot(), runtime.monotonic()];
  const opened = reports.map((report) => ({
    ...report,
    keptAt: monotonic - ageOf(report, runtime, boot),
  }));

  // A clock that went back over a reboot has probably not been set yet. The ledger's stands in.
  const undated = opened.filter(({ keptAt }) => keptAt > monotonic);
  if (undated.length > 0) {
    const now = Date.parse((await send(connection, NowDocument, {}, limits)).now);
    for (const report of undated) {
      report.keptAt = runtime.monotonic() - Math.max(0, now - report.label.keptAt);
    }
  }
  return opened.sort((a, b) => a.keptAt - b.keptAt);
}

/** The moment that this is, on the clock that the report was kept by. */
const sentAt = ({ runtime }: Connection, { label, keptAt }: Opened): number =>
  label.keptAt + Math.round(runtime.monotonic() - keptAt);

/** Sends each job's newest definition, and resolves to the jobs that this key may not define. */
async function define(
  { connection, limits, defined }: Errand,
  reports: readonly Opened[],
): Promise<Set<string>> {
  const newest = new Map<string, [JobInput, Opened]>();
  for (const report of defined ? [] : reports) {
    if (report.definition) newest.set(report.label.job, [report.definition, report]);
  }

  const undefinable = new Set<string>();
  for (const [job, [definition, report]] of newest) {
    const age = sentAt(connection, report) - Date.parse(String(report.input.times.startedAt));
    if (!(await defineKept(connection, definition, age, limits))) undefinable.add(job);
  }
  return undefinable;
}

/** Resolves to the errors. As in a live call, a success is worth more than its counts. */
async function post(errand: Errand, reports: readonly Opened[]): Promise<Map<Opened, Error>> {
  const { connection, limits } = errand;
  const errors = new Map<Opened, Error>();
  const postWith = (change: object, some: readonly Opened[]): Promise<void> =>
    sendReports(
      connection,
      some.map((report) => ({
        kind: report.kind,
        input: () => ({
          ...report.input,
          ...change,
          times: { ...report.input.times, sentAt: new Date(sentAt(connection, report)) },
        }),
        resolve: () => errors.delete(report),
        reject: (error) => errors.set(report, error as Error),
      })),
      limits,
    );

  await postWith({}, reports);
  await postWith(
    { counts: undefined },
    reports.filter(
      (each) => 'counts' in each.input && isRefusal(errors.get(each), 'BAD_USER_INPUT'),
    ),
  );
  return errors;
}
