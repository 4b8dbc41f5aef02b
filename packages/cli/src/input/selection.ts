import { InvalidArgumentError, Option } from 'commander';
import { ask } from '../api.ts';
import { KnownNamesDocument, NowDocument } from '../generated/graphql.ts';
import { time } from './time.ts';
import { duration } from './values.ts';

/** Which runs a command is about. */
export interface Selection {
  job?: string;
  cohort?: string;
  from?: Date;
  to?: Date;
  last?: number;
}

/** Commander would keep the last of two, and the answer would pass for one about both. */
function onlyOne(name: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('It takes one name.');
  return name;
}

export const only = (what: string): Option =>
  new Option(`--${what} <name>`, `only this ${what}`).argParser(onlyOne);

export const fromOption = (): Option =>
  new Option('--from <time>', 'windows from this one on').argParser(time);

export const toOption = (): Option =>
  new Option('--to <time>', 'windows before this one').argParser(time);

export const lastOption = (fallback: string): Option =>
  new Option('--last <duration>', `in place of --from: so far back (default: ${fallback})`)
    .argParser(duration)
    .conflicts('from');

/** `--last` counts back from `--to`, or else from now on the ledger's clock. */
export async function rangeOf({
  from,
  to,
  last,
}: Selection): Promise<Pick<Selection, 'from' | 'to'>> {
  if (from && to && from >= to) throw new Error('--from must be before --to.');
  if (last === undefined) return { from, to };
  const end = to ?? new Date((await ask(NowDocument, {})).now);
  return { from: new Date(end.getTime() - last), to };
}

/** Fails at once if the ledger is away, or if a slip in a name would read as an empty list. */
export async function checkSelection({ job, cohort }: Selection): Promise<void> {
  await (job === undefined ? ask(NowDocument, {}) : ask(KnownNamesDocument, { job, cohort }));
}
