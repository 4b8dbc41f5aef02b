import { formatDuration } from '@runledger/duration';
import { describeSchedule, parseSchedule, type Schedule } from '@runledger/server/schedule';
import { FileError } from '@runledger/yaml-file';
import { messageOf } from '../failure.ts';
import type { Source } from '../input/source.ts';
import { type FileJob, MAX_JOBS } from '../jobs-file/schema.ts';
import { type Finding, type Found, type ImportOptions, leftOut, type Remark } from './found.ts';
import { readCrontab } from './read-crontab.ts';
import { readHealthchecks } from './read-healthchecks.ts';
import { readKubernetes } from './read-kubernetes.ts';
import { uniqueNames } from './unique-names.ts';

const RUN_TIME = 3_600_000;

const KUBERNETES = /^[ \t]*kind:\s|"kind"\s*:\s*"(CronJob|\w*List)"/m;
const HEALTHCHECKS = /^\s*[[{]|\n[ \t{]*"checks"\s*:/;

export interface Imported {
  readonly jobs: FileJob[];
  /** One for each job. */
  readonly comments: string[];
  readonly notes: string[];
}

function read(source: Source, options: ImportOptions): Iterable<Finding> {
  const { from } = options;
  if (from ? from === 'kubernetes' : KUBERNETES.test(source.text))
    return readKubernetes(source, options);
  if (from ? from === 'healthchecks' : HEALTHCHECKS.test(source.text))
    return readHealthchecks(source);
  return readCrontab(source, options);
}

function asInFile(schedule: Schedule): FileJob['schedule'] {
  if (schedule.kind === 'within') return { within: formatDuration(schedule.within) };
  if (schedule.kind === 'every') return { every: formatDuration(schedule.every) };
  const { cron, timezone, scheduler } = schedule;
  return { cron, timezone, scheduler };
}

/** Every schedule passes the ledger's own reader here, so that what is written can be applied. */
export function importJobs(source: Source, options: ImportOptions): Imported {
  const { file } = source;
  const { timezone, grace = RUN_TIME, prefix = '' } = options;
  // A slip in an option is one mistake, and not one for each line.
  if (timezone !== undefined) parseSchedule({ cron: '@daily', timezone });
  if (grace === 0) throw new Error('--grace must be longer than 0s.');

  const remarks: Remark[] = [];
  const carried: (Found & { readonly parsed: Schedule })[] = [];
  for (const finding of read(source, options)) {
    if ('text' in finding) {
      remarks.push(finding);
      continue;
    }
    try {
      carried.push({ ...finding, parsed: parseSchedule(finding.schedule) });
    } catch (error) {
      remarks.push(leftOut(finding.line, messageOf(error)));
    }
    if (carried.length > MAX_JOBS) {
      throw new FileError(`A jobs file may have at most ${MAX_JOBS} jobs. Split this one.`, {
        file,
        line: finding.line,
      });
    }
  }

  const names = uniqueNames(carried, prefix);
  const jobs = carried.map((found, index): FileJob => {
    const name = names[index] ?? found.name;
    if (name !== prefix + found.name) {
      remarks.push({
        line: found.line,
        text: `Named ${name}, to be valid and unique. Report it by that name.`,
      });
    }
    const { delay = 0, runTime = grace } = found;
    return {
      name,
      schedule: asInFile(found.parsed),
      grace: formatDuration(Math.max(1000, delay + runTime)),
    };
  });
  if (options.grace === undefined && carried.some(({ runTime }) => runTime === undefined)) {
    remarks.push({
      text: `Where it does not say how long a run may take, grace allows ${formatDuration(grace)}. Edit each, or give --grace.`,
    });
  }

  const order = ({ line }: Remark): number => line ?? Number.MAX_SAFE_INTEGER;
  return {
    jobs,
    comments: carried.map(({ line, parsed }) => `From line ${line}: ${describeSchedule(parsed)}`),
    notes: remarks
      .toSorted((a, b) => order(a) - order(b))
      .map(({ line, text }) => new FileError(text, { file, line }).message),
  };
}
