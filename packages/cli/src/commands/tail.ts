import type { EventType, LedgerEvent } from '@runledger/sdk';
import { connect, request } from '../api.ts';
import { clientCommand, type PrintOptions } from '../client-command.ts';
import { messageOf } from '../failure.ts';
import { LatestCursorDocument } from '../generated/graphql.ts';
import { filterOption, validateSelection } from '../input/selection.ts';
import { collectNames } from '../input/values.ts';
import { formatDecision } from '../output/decisions.ts';
import { formatJsonLine, escapeForTerminal, printNote } from '../output/print.ts';
import { openOutput, OutputError } from '../output/stream.ts';
import { formatUtc } from '../output/time.ts';
import { stopSignal } from '../stop-signal.ts';

const TYPE_WIDTH = 'INCIDENT_ACKNOWLEDGED'.length;

interface Options extends PrintOptions {
  job?: string;
  experiment?: string;
  type?: string[];
  after?: string;
}

function formatEventLine(event: LedgerEvent): string {
  const { at, type, run, job, experiment, cohort, incident, actor, reason } = event;
  const parts = [
    formatUtc(at),
    type.padEnd(TYPE_WIDTH),
    run?.id ?? job ?? (experiment && cohort && `${experiment}/${cohort}`),
    // The run is as it is now, so an old event must not show a withdrawal that came after it.
    type.startsWith('DECISION_') &&
      run?.decision &&
      formatDecision({ ...run.decision, withdrawnAt: null }),
    incident && `incident ${incident.id}`,
    actor && `by ${actor}`,
    reason,
  ];
  return `${escapeForTerminal(parts.filter(Boolean).join('  ').trimEnd())}\n`;
}

async function tail(options: Options): Promise<void> {
  const { json, job, experiment } = options;
  // The ledger validates the event types, and suggests a correction for a misspelt one.
  const types = options.type?.map((type) => type.toUpperCase().replaceAll('-', '_') as EventType);
  await validateSelection(options);
  let cursor = options.after ?? (await request(LatestCursorDocument, {})).latestCursor;

  const ledger = await connect(fetch);
  const signal = stopSignal();
  const write = openOutput(signal);
  const resumeHint = (): string => `To resume from here, use --after ${cursor}`;
  const startCursor = cursor;
  printNote('Waiting for events. Ctrl-C stops.');
  try {
    for await (const event of ledger.events({ job, experiment, types, after: cursor, signal })) {
      await write(json ? formatJsonLine(event) : formatEventLine(event));
      cursor = event.cursor;
    }
  } catch (error) {
    if (error instanceof OutputError && error.isBrokenPipe) return;
    if (!signal.aborted) {
      throw cursor === startCursor
        ? error
        : new Error(`${messageOf(error)} ${resumeHint()}`, { cause: error });
    }
  }
  printNote(resumeHint());
  // Exits explicitly, because a write that is blocked on a stalled reader would keep the process
  // alive.
  process.exit();
}

export const tailCommand = clientCommand(
  'tail',
  'Print events as they happen, a line for each.',
  'tail --job backup',
  'tail --type decision-recorded,run-failed --json',
)
  .addOption(filterOption('job'))
  .addOption(filterOption('experiment'))
  .option('--type <types>', 'only these event types, comma-separated', collectNames)
  .option('--after <cursor>', 'start after this event instead of now')
  .action(tail);
