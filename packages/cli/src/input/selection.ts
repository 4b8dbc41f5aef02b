import { InvalidArgumentError, Option } from 'commander';
import { request } from '../api.ts';
import { KnownNamesDocument, NowDocument } from '../generated/graphql.ts';
import { parseTime } from './time.ts';
import { parseDurationMs } from './values.ts';

/** The options that select which runs a command covers. */
export interface Selection {
  job?: string;
  cohort?: string;
  from?: Date;
  to?: Date;
  last?: number;
}

/**
 * Commander would silently keep the last value, and the user could take the result to cover both.
 */
function rejectRepeatedOption(name: string, previous: string | undefined): string {
  if (previous !== undefined) throw new InvalidArgumentError('This option may be given only once.');
  return name;
}

export const filterOption = (field: string, description = `only this ${field}`): Option =>
  new Option(`--${field} <name>`, description).argParser(rejectRepeatedOption);

export const fromOption = (): Option =>
  new Option('--from <time>', 'windows from this one on').argParser(parseTime);

export const toOption = (): Option =>
  new Option('--to <time>', 'windows before this one').argParser(parseTime);

export const lastOption = (fallback: string): Option =>
  new Option('--last <duration>', `how far back to go, instead of --from (default: ${fallback})`)
    .argParser(parseDurationMs)
    .conflicts('from');

/** `--last` counts back from `--to`, or else from now on the ledger's clock. */
export async function resolveRange({
  from,
  to,
  last,
}: Selection): Promise<Pick<Selection, 'from' | 'to'>> {
  if (from && to && from >= to) throw new Error('--from must be before --to.');
  if (last === undefined) return { from, to };
  const end = to ?? new Date((await request(NowDocument, {})).now);
  return { from: new Date(end.getTime() - last), to };
}

/**
 * Throws if the ledger is unreachable, or if the job or cohort is unknown. A misspelt name would
 * otherwise give an empty list.
 */
export async function validateSelection({ job, cohort }: Selection): Promise<void> {
  await (job === undefined
    ? request(NowDocument, {})
    : request(KnownNamesDocument, { job, cohort }));
}
