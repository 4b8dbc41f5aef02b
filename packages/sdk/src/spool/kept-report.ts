import { createHash } from 'node:crypto';
import type { JobInput, WorkerTimes } from '../generated/graphql.ts';
import type { Runtime } from '../runtime.ts';
import type { Endpoint } from '../transport/read-settings.ts';
import type { Inputs, Kind } from '../transport/send-reports.ts';
import { toJson } from '../transport/to-json.ts';
import type { Boot } from './read-boot.ts';

export type Ending = Exclude<Kind, 'start' | 'renew'>;

/** An outcome as it would have been sent at one moment, which is its `times.sentAt`. */
export interface KeptReport {
  kind: Ending;
  input: Inputs[Ending] & { times: WorkerTimes };
  /** The inline definition, if that did not arrive either. */
  definition: JobInput | undefined;
  /** That same moment, on the clock that nobody sets. */
  boot: Boot;
}

/** All that a file's name says, so that choosing among thousands reads none of them. */
export interface Label {
  name: string;
  /** Tags, from `tagsOf` and `tagOfJob`. */
  ledger: string;
  key: string;
  job: string;
  keptAt: number;
  bytes: number;
  checksum: string;
}

const digest = (text: string, length: number): string =>
  createHash('sha256').update(text).digest('hex').slice(0, length);

/** The key's tag is too short to confirm a guess at the key, let alone to yield it. */
export const tagsOf = ({ url, key }: Endpoint): Pick<Label, 'ledger' | 'key'> => ({
  ledger: digest(url, 16),
  key: digest(`${url} ${key}`, 8),
});

export const tagOfJob = (job: unknown): string => digest(String(job).normalize(), 12);

export function encode(endpoint: Endpoint, report: KeptReport): { name: string; text: string } {
  const text = `${toJson({ ledger: endpoint.url, ...report })}\n`;
  const { ledger, key } = tagsOf(endpoint);
  const { run, times } = report.input;
  const keptAt = Math.max(0, new Date(times.sentAt).getTime());
  const parts = [keptAt, ledger, key, tagOfJob(run.job), Buffer.byteLength(text), digest(text, 16)];
  return { name: `${parts.join('-')}.json`, text };
}

/** Undefined for a file that is not as it was written. */
export const decode = ({ checksum }: Label, text: string): KeptReport | undefined =>
  digest(text, 16) === checksum ? (JSON.parse(text) as KeptReport) : undefined;

const NAME = /^(\d+)-(\w{16})-(\w{8})-(\w{12})-(\d+)-(\w{16})\.json$/;

/** Oldest first. Files that are none of ours are left out. */
export const labelsOf = (names: readonly string[]): Label[] =>
  names
    .flatMap((name) => {
      const [, keptAt, ledger = '', key = '', job = '', bytes, checksum] = NAME.exec(name) ?? [];
      if (!checksum) return [];
      return { name, ledger, key, job, checksum, keptAt: Number(keptAt), bytes: Number(bytes) };
    })
    .sort((a, b) => a.keptAt - b.keptAt);

/**
 * How long ago it was kept. Only across a reboot does that rest on the wall clock, and if that has
 * gone back since, the age is below zero.
 */
export function ageOf({ boot: then, input }: KeptReport, runtime: Runtime, boot: Boot): number {
  return boot.id === then.id && boot.uptime >= then.uptime
    ? boot.uptime - then.uptime
    : runtime.now() - new Date(input.times.sentAt).getTime();
}
