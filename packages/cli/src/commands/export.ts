import { setImmediate } from 'node:timers/promises';
import { Command, Option } from 'commander';
import { request } from '../api.ts';
import { formatExamples } from '../client-command.ts';
import { messageOf } from '../failure.ts';
import {
  type CsvRunFragment,
  ExportCsvDocument,
  type ExportCsvQuery,
  ExportJsonDocument,
  type RunFilter,
} from '../generated/graphql.ts';
import {
  filterOption,
  fromOption,
  resolveRange,
  type Selection,
  toOption,
  validateSelection,
} from '../input/selection.ts';
import { oneOf, parseDurationMs } from '../input/values.ts';
import { pluralise } from '../output/numbers.ts';
import { formatJsonLine } from '../output/print.ts';
import { showProgress } from '../output/progress.ts';
import { openOutput, OutputError } from '../output/stream.ts';
import { formatUtc } from '../output/time.ts';
import { checkExperiment } from '../review/check-experiment.ts';
import { receivedIn } from '../review/received.ts';
import { stopSignal } from '../stop-signal.ts';

interface Options extends Selection {
  experiment?: string;
  format: 'csv' | 'jsonl';
  after?: string;
  timeout: number;
}

/**
 * Fetches the next page while this one is consumed, and no further ahead. The ledger holds nothing
 * open between pages.
 */
async function* readRuns(
  filter: RunFilter,
  { format, after: start, timeout }: Options,
  stop: AbortSignal,
): AsyncGenerator<CsvRunFragment & { cursor: string }> {
  const document: typeof ExportCsvDocument =
    format === 'csv' ? ExportCsvDocument : ExportJsonDocument;
  const done = new AbortController();
  const signal = AbortSignal.any([stop, done.signal]);
  let after: string | null | undefined = start;
  let prefetched: Promise<ExportCsvQuery | undefined> | undefined;
  try {
    for (;;) {
      const { runs: page }: ExportCsvQuery =
        (await prefetched) ??
        (await request(document, { filter, after }, { retry: true, timeout, signal }));
      after = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
      // If this fails, it is repeated with retries when the page is needed.
      prefetched = after
        ? request(document, { filter, after }, { timeout, signal }).catch(() => undefined)
        : undefined;
      // Writes to a file or a pipe may never yield to the event loop, which has to send the request.
      await setImmediate();
      yield* page.edges.map(({ node, cursor }) => ({ ...node, cursor }));
      if (!after) return;
    }
  } finally {
    done.abort();
  }
}

function resumeHint(error: unknown, cursor: string | undefined): string {
  if (error instanceof OutputError) {
    return 'To resume, delete any partial row and pass the cursor of the last complete row to --after.';
  }
  if (cursor === undefined) return 'No run was written, so start again.';
  return `To resume, append the output of the same command with --after ${cursor}`;
}

async function exportRuns(options: Options): Promise<void> {
  const { job, experiment, cohort, format, after } = options;
  const filter = { job, experiment, cohort, ...(await resolveRange(options)) };
  await validateSelection(options);
  const isReview = experiment !== undefined;
  if (isReview) await checkExperiment(experiment, options);
  const csv = format === 'csv' ? (await import('../output/csv.ts')).csvFormat(isReview) : undefined;
  const formatRow = csv?.formatLine ?? formatJsonLine;

  const signal = stopSignal();
  const write = openOutput(signal);
  let cursor = after;
  let written = 0;
  let progressSuffix = '';
  const progress = showProgress(() => `Exported ${pluralise(written, 'run')}${progressSuffix}.`);
  try {
    if (csv && after === undefined) await write(csv.header);
    for await (const run of readRuns(filter, options, signal)) {
      // Writes one row at a time, so `cursor` always points to the last row that was written.
      await write(formatRow(isReview ? { ...receivedIn(run), ...run } : run));
      ({ cursor } = run);
      written++;
      progressSuffix = `, up to the window of ${formatUtc(run.window)}`;
    }
  } catch (error) {
    if (error instanceof OutputError && error.isBrokenPipe) return;
    const reason = signal.aborted ? 'The export was interrupted.' : messageOf(error);
    // If the first page is refused, the command itself is wrong, so a hint to resume would not
    // help.
    const refused = written === 0 && (error as Error).name === 'LedgerRefusedError';
    throw new Error(refused ? reason : `${reason} ${resumeHint(error, cursor)}`, { cause: error });
  } finally {
    progress.end();
  }
}

export const exportCommand = new Command('export')
  .description('Write runs to standard output, oldest window first, however many there are.')
  .addOption(
    new Option('--format <format>', 'csv for a spreadsheet, or jsonl for exact values (required)')
      .argParser(oneOf(['csv', 'jsonl']))
      .makeOptionMandatory(),
  )
  .addOption(filterOption('job'))
  .addOption(
    filterOption('experiment', 'only this experiment, with what each cohort got in each window'),
  )
  .addOption(filterOption('cohort'))
  .addOption(fromOption())
  .addOption(toOption())
  .option('--after <cursor>', 'resume after the row with this cursor, without a header')
  .addOption(
    new Option('--timeout <duration>', 'how long to keep retrying if the ledger is unreachable')
      .argParser(parseDurationMs)
      .default(parseDurationMs('2m'), '2m'),
  )
  .addHelpText(
    'after',
    formatExamples(
      'export --job backup --format csv > backup.csv',
      'export --experiment loyalty --format csv > review.csv',
      'export --format jsonl --from 2027-06-01T00:00Z --to 2027-07-01T00:00Z > june.jsonl',
    ),
  )
  .action(exportRuns);
