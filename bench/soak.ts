import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { createLedger, LedgerUnavailableError } from '@runledger/sdk';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { median } from './harness/figures.ts';
import { defineJobs, numbered } from './harness/jobs.ts';
import type { Running } from './harness/launch.ts';
import type { Figure, Scenario } from './harness/scenario.ts';
import { type Server, startServer, startWatchdog } from './harness/server.ts';

const SECONDS = 20 * 60;
const SAMPLES = 60;
const JOBS = numbered('job', 20);
const PERIOD = 4000;
const LISTENERS = 10;

type Chore = [what: string, pause: number, turn: (nth: number) => Promise<number>];

/** One window in ten is missed and one fails, so that incidents open and resolve all the time. */
const worker = ({ worker: ledger }: Server, job: string, offset: number): Chore => [
  'runs reported',
  PERIOD,
  async (nth) => {
    const fate = (nth + offset) % 10;
    if (fate === 0) return 0;
    const failure = new Error('It fails now and then.');
    await ledger
      .report(job, () => (fate === 5 ? Promise.reject(failure) : setTimeout(100)))
      .catch((error: unknown) => assert.equal(error, failure));
    return 1;
  },
];

/** Stays for some seconds, leaves without a word, and comes back with its cursor. */
function sseListener(url: string, key: string): Chore {
  const ledger = createLedger({ url, key });
  let after: string | undefined;
  return [
    'events heard over SSE',
    1000,
    async (nth) => {
      let heard = 0;
      const signal = AbortSignal.timeout(2000 + (nth % 7) * 1000);
      for await (const { cursor } of ledger.events({ after, signal }))
        [after, heard] = [cursor, heard + 1];
      return heard;
    },
  ];
}

/** Each time it has a query that the server has never seen. */
const socketListener = (url: string, key: string): Chore => [
  'decisions heard over WebSocket',
  1000,
  async (nth) => {
    const client = createClient({
      url: `${url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${key}` },
    });
    const query = `subscription { overdueRuns { c${randomUUID().slice(-12)}: cursor run { id } } }`;
    const results = client.iterate({ query });
    void setTimeout(2000 + (nth % 5) * 1000).then(() => results.return?.());
    let heard = 0;
    for await (const { errors } of results) {
      assert.equal(errors, undefined);
      heard++;
    }
    await client.dispose();
    return heard;
  },
];

const reader = ({ url, admin }: Server, key: string): Chore => [
  'pages and scrapes read',
  2000,
  async () => {
    await admin.runs({ first: 100 });
    const scrape = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${key}` } });
    assert.match(await scrape.text(), /runledger_subscribers/);
    return 2;
  },
];

/** The first third is left out: caches fill, and V8 settles on the size of its heap. */
function growth(name: string, samples: readonly number[], most: number): Figure[] {
  const third = samples.length / 3;
  const [middle, last] = [median(samples.slice(third, -third)), median(samples.slice(-third))];
  return [
    { name: `${name}, middle third`, value: middle, unit: 'MB' },
    { name: `${name}, last third`, value: last, unit: 'MB' },
    { name: `${name}, growth`, value: last / middle, unit: '×', target: { atMost: most } },
  ];
}

/** Memory stays flat while workers report and miss, and subscribers come and go. */
export const soak: Scenario = {
  name: 'soak',
  rounds: 1,
  minutes: 25,
  onRequest: true,
  async measure(stage) {
    const server = await startServer(stage);
    const watchdog = await startWatchdog(stage, server);
    const key = await server.keyFor('READER');
    const schedule = { every: `${PERIOD}ms` };
    await defineJobs(
      server,
      JOBS.map((name) => ({ name, schedule, grace: `${PERIOD}ms` })),
    );

    const chores = [
      ...JOBS.map((job, index) => worker(server, job, index)),
      ...Array.from({ length: LISTENERS }, () => sseListener(server.url, key)),
      ...Array.from({ length: LISTENERS }, () => socketListener(server.url, key)),
      reader(server, key),
    ];
    const done = new Map<string, number>();
    const seconds = stage.sized(SECONDS);
    const end = performance.now() + seconds * 1000;
    let stalls = 0;
    /** A machine that stalls for a while is shown, and does not cost the whole soak. */
    function countStall(error: unknown): number {
      if (!(error instanceof LedgerUnavailableError)) throw error;
      stalls++;
      return 0;
    }
    async function repeat([what, pause, turn]: Chore, index: number): Promise<void> {
      for (let nth = index; performance.now() < end && !stage.signal.aborted; nth++) {
        const [count] = await Promise.all([turn(nth).catch(countStall), setTimeout(pause)]);
        done.set(what, (done.get(what) ?? 0) + count);
      }
    }

    async function watchMemory(name: string, running: Running): Promise<Figure[]> {
      const [resident, live]: [number[], number[]] = [[], []];
      while (resident.length < SAMPLES) {
        await setTimeout((seconds * 1000) / SAMPLES, undefined, { signal: stage.signal });
        resident.push(await running.ask('megabytes'));
        live.push(await running.ask('liveMegabytes'));
        const now = [resident.at(-1), live.at(-1), await running.ask('cpuSeconds')];
        const [rss, heap, cpu] = now.map((value) => value?.toFixed(1));
        console.error(`  ${name}: ${rss} MB resident, ${heap} MB live, ${cpu} s of CPU`);
      }
      const cpu = (100 * (await running.ask('cpuSeconds'))) / seconds;
      return [
        ...growth(`${name} resident`, resident, 1.05),
        ...growth(`${name} live heap`, live, 1.05),
        { name: `${name} resident, peak`, value: Math.max(...resident), unit: 'MB' },
        { name: `${name} CPU`, value: cpu, unit: '% of a core' },
      ];
    }

    const [ofServer, ofWatchdog] = await Promise.all([
      watchMemory('server', server),
      watchMemory('watchdog', watchdog),
      ...chores.map(repeat),
    ]);
    for (const [what, count] of done) assert(count > 0, `There were no ${what}.`);
    done.set('reads that got no answer', stalls);
    const counts = [...done].map(([name, value]) => ({ name, value, unit: 'in all' }));
    return [...ofServer, ...ofWatchdog, ...counts];
  },
};
