import type { EventType, LedgerEvent } from '@runledger/sdk';
import { ask, connect } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import { messageOf } from '../failure.ts';
import { LatestCursorDocument } from '../generated/graphql.ts';
import { checkSelection, only } from '../input/selection.ts';
import { names } from '../input/values.ts';
import { jsonLine, note, printable } from '../output/print.ts';
import { openOutput, OutputError } from '../output/stream.ts';
import { inUtc } from '../output/time.ts';
import { stopSignal } from '../stop-signal.ts';

const TYPE_WIDTH = 'INCIDENT_ACKNOWLEDGED'.length;

interface Options extends Printing {
  job?: string;
  experiment?: string;
  type?: string[];
  after?: string;
}

function textLine(event: LedgerEvent): string {
  const { at, type, run, job, experiment, cohort, incident, actor, reason } = event;
  const parts = [
    inUtc(at),
    type.padEnd(TYPE_WIDTH),
    run?.id ?? job ?? (experiment && cohort && `${experiment}/${cohort}`),
    type === 'DECISION_RECORDED' && run?.decision?.action,
    incident && `incident ${incident.id}`,
    actor && `by ${actor}`,
    reason,
  ];
  return `${printable(parts.filter(Boolean).join('  ').trimEnd())}\n`;
}

async function tail(options: Options): Promise<void> {
  const { json, job, experiment } = options;
  // The ledger knows its types, and suggests the one that was meant.
  const types = options.type?.map((type) => type.toUpperCase().replaceAll('-', '_') as EventType);
  await checkSelection(options);
  let cursor = options.after ?? (await ask(LatestCursorDocument, {})).latestCursor;

  const ledger = await connect();
  const signal = stopSignal();
  const write = openOutput(signal);
  const goOn = (): string => `To go on from here, use --after ${cursor}`;
  const first = cursor;
  note('Waiting for events. Ctrl-C stops.');
  try {
    for await (const event of ledger.events({ job, experiment, types, after: cursor, signal })) {
      await write(json ? jsonLine(event) : textLine(event));
      cursor = event.cursor;
    }
  } catch (error) {
    if (error instanceof OutputError && error.readerLeft) return;
    if (!signal.aborted) {
      throw cursor === first ? error : new Error(`${messageOf(error)} ${goOn()}`, { cause: error });
    }
  }
  note(goOn());
  // A write that a stalled reader has not taken would keep the process alive.
  process.exit();
}

export const tailCommand = clientCommand(
  'tail',
  'Print events as they happen, a line for each.',
  'tail --job backup',
  'tail --type decision-recorded,run-failed --json',
)
  .addOption(only('job'))
  .addOption(only('experiment'))
  .option('--type <types>', 'only these types, parted by commas', names)
  .option('--after <cursor>', 'begin after this event, and not now')
  .action(tail);
