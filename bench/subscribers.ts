import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { createLedger } from '@runledger/sdk';
import { latestCursor } from './harness/feed.ts';
import { completeRun, expectRuns, send, verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';
import type { Stage } from './harness/stage.ts';

const EVENTS = 6;
const EVENT_EVERY = 1000;

/** The statements that the server sends while each subscriber is given the same few events. */
async function statementsWith(stage: Stage, subscribers: number): Promise<number> {
  const server = await startServer(stage);
  const reader = createLedger({ url: server.url, key: await server.keyFor('READER') });
  const runs = await expectRuns(server, 'followed', 1 + EVENTS);
  const after = await latestCursor(server);
  const feeds = Array.from({ length: subscribers }, () =>
    reader.events({ after, types: ['RUN_SUCCEEDED'], signal: stage.signal }),
  );

  const counts: number[] = [];
  for (const run of runs) {
    const [received] = await Promise.all([
      Promise.all(feeds.map((feed) => feed.next())),
      send(server, completeRun(run)),
      setTimeout(EVENT_EVERY),
    ]);
    assert(
      received.every(({ value }) => value?.run?.cohort === run.cohort),
      'An event was lost.',
    );
    counts.push(await server.ask('statements'));
  }
  await Promise.all(feeds.map((feed) => feed.return()));
  await verifyOnTime(server, 'followed', runs.length);
  await server.stop();
  // The first event only shows that everyone has connected.
  return (counts.at(-1) ?? NaN) - (counts[0] ?? NaN);
}

export const subscribers: Scenario = {
  name: 'subscribers',
  rounds: 1,
  async measure(stage) {
    const count = stage.sized(1000);
    const one = await statementsWith(stage, 1);
    const many = await statementsWith(stage, count);
    return [
      { name: 'one subscriber', value: one, unit: 'statements' },
      { name: `${count} subscribers`, value: many, unit: 'statements' },
      // The server's loops are counted too, and their turns vary by a few in a hundred.
      { name: 'many against one', value: many / one, unit: '×', target: { atMost: 1.05 } },
    ];
  },
};
