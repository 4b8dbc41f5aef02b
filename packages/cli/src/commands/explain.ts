import { allPages, ask } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import {
  AuditDocument,
  IncidentDeliveriesDocument,
  OutagesDocument,
  RunByIdDocument,
} from '../generated/graphql.ts';
import { runId } from '../input/run-id.ts';
import { between, countsInWords, span } from '../output/amounts.ts';
import { print } from '../output/print.ts';
import { aligned, indented } from '../output/table.ts';
import { type Story, timelineOf } from '../output/timeline.ts';

async function readStory(id: string): Promise<Story> {
  const { now, run: found } = await ask(RunByIdDocument, { id });
  if (!found) {
    throw new Error(
      `There is no run ${id}. "runledger runs" lists those that exist and have not been pruned.`,
    );
  }
  const { incident, ...run } = found;

  const [events, outages, deliveries] = await Promise.all([
    allPages((after) => ask(AuditDocument, { filter: { runId: run.id }, after })),
    allPages(
      (after) => ask(OutagesDocument, { after }),
      ({ startedAt, endedAt }) => startedAt < run.deadline && endedAt > run.opensAt,
    ),
    allPages(
      async (after) =>
        incident && (await ask(IncidentDeliveriesDocument, { id: incident.id, after })).incident,
      ({ createdAt }) => createdAt >= run.opensAt,
    ),
  ]);
  return { now, run, incident, events, outages, deliveries };
}

function summary({ run }: Story): string[] {
  const why = [run.excuse, run.skipCode].filter(Boolean).join(', ');
  const floor = run.atLeast ? ` (at least ${countsInWords(run.atLeast)})` : '';
  return [
    `${run.id} is ${run.state} and ${run.health}${why && ` (${why})`}.`,
    ...indented([
      ['experiment', run.policy.experiment],
      ['job version', run.policy.version],
      ['revision', run.revision],
      ['snapshot', run.snapshot],
      ['counts', (countsInWords(run.counts) ?? '-') + floor],
    ]),
  ];
}

function remarks({ run, incident, deliveries }: Story): string[] {
  const undecided = !run.decision && (run.health === 'OVERDUE' || run.health === 'LATE');
  return [
    run.appliedTwice && 'Its guarded work succeeded in more than one attempt.',
    undecided && 'No watchdog has decided this breach yet. See "runledger status".',
    incident &&
      deliveries.length === 0 &&
      `No message about incident ${incident.id} has been queued since this window opened.`,
  ].flatMap((remark) => (remark ? ['', remark] : []));
}

export const explainCommand = clientCommand(
  'explain',
  'Tell what happened to one run, from its window to the messages about it.',
  'explain backup/default/2027-06-01T02:00:00Z',
)
  .argument('<run-id>', 'job/cohort/window, as "runledger runs" shows it', runId)
  .action(async (id: string, options: Printing) => {
    const story = await readStory(id);
    const { run, incident, events, deliveries, outages } = story;
    const timeline = timelineOf(story);
    const rows = timeline.map(({ at, what }) => {
      const offset = between(run.window, at);
      return [at, (offset < 0 ? '' : '+') + span(offset), what];
    });
    print(options, { ...run, incident, events, deliveries, outages, timeline }, [
      ...summary(story),
      '',
      ...aligned(rows),
      ...remarks(story),
    ]);
  });
