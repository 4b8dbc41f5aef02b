import { FileError } from '@runledger/yaml-file';
import { ask, change } from '../api.ts';
import type { Printing } from '../client-command.ts';
import { ApplyJobsDocument, type JobChangeFragment, type JobInput } from '../generated/graphql.ts';
import { readSource } from '../input/source.ts';
import { note, print } from '../output/print.ts';
import { changeLines } from './change-lines.ts';
import { jobsToPrune, type PruneOptions } from './prune.ts';
import { readJobs } from './read-jobs.ts';
import type { FileJob } from './schema.ts';

export interface ApplyOptions extends Printing, PruneOptions {
  dryRun?: true;
  prune?: true;
  reason?: string;
}

/**
 * A field that the file leaves out goes back to its default. `revision` alone is kept: deploys set
 * it, and clearing it would let the gate advance on the runs of an older one.
 */
const CLEARED: Record<Exclude<keyof JobInput, 'name' | 'grace' | 'revision' | 'reason'>, null> = {
  schedule: null,
  cohorts: null,
  experiment: null,
  lease: null,
  mode: null,
  onBreach: null,
  tolerance: null,
  atLeast: null,
  startsAt: null,
  sloTarget: null,
};

const namesNoZone = ({ schedule }: FileJob): boolean =>
  schedule?.cron != null && schedule.timezone == null && !/TZ=/i.test(schedule.cron);

function inlineNote({ name, kind }: JobChangeFragment): string {
  return kind === 'UNCHANGED'
    ? `${name} is as its worker defines it inline, and follows the worker until the file differs.`
    : `With this change, the definition in the reports of ${name} no longer changes it.`;
}

export async function applyFile(path: string, options: ApplyOptions): Promise<void> {
  const { dryRun, prune, reason } = options;
  const source = await readSource(path);
  const entries = readJobs(source);
  const define = entries.map(({ job }) => ({ ...CLEARED, ...job }));
  const remove = prune ? await jobsToPrune(new Set(define.map(({ name }) => name)), options) : [];

  const input = { define, remove, reason, dryRun };
  const { result } = await (dryRun ? ask : change)(ApplyJobsDocument, { input });

  const faults = result.refusals.map(({ list, index, field, message }) =>
    list === 'REMOVE'
      ? `--prune cannot remove ${String(remove[index])}: ${message}`
      : new FileError(message, { file: source.file, line: entries[index]?.lineOf(field) }).message,
  );
  if (faults.length > 0) {
    for (const fault of faults.slice(0, -1)) note(`runledger: ${fault}`);
    throw new Error(`${String(faults.at(-1))} Nothing was changed.`);
  }

  const { applied, changes } = result;
  print(options, { applied, changes }, changeLines(changes, applied));
  for (const { job, lineOf } of entries.filter((entry) => namesNoZone(entry.job))) {
    note(
      `${source.file}, line ${lineOf('schedule')}: ${job.name} names no timezone, so its cron is read in UTC.`,
    );
  }
  for (const each of changes.filter(({ wasInline }) => wasInline)) note(inlineNote(each));
}
