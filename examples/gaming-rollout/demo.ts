// Three cohorts report on a schedule. One worker is killed, only its cohort is rolled back, and a
// game server stops serving that cohort. Then the other workers are killed too. Their cohorts only
// freeze, and recover when the workers are back.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Action, Signal } from '@runledger/sdk';
import { startProcess, startSandbox } from '../sandbox.ts';
import { COHORTS, EXPERIMENT, GRACE_MS, JOB, PERIOD_MS } from './rollout.ts';

const WORKER = new URL('worker.js', import.meta.url);
const GAME_SERVER = new URL('game-server.js', import.meta.url);
const KILLED_COHORT = 'treatment-b';
const OTHER_COHORTS = COHORTS.filter((cohort) => cohort !== KILLED_COHORT);
const HEALTHY_WINDOWS = 2;

const formatTime = (instant: number | string): string =>
  new Date(instant).toISOString().slice(11, 19);
const printRow = (...cells: string[]): void =>
  console.log(`  ${cells.map((cell) => cell.padEnd(13)).join('')}`.trimEnd());

console.log('Starting a ledger, a watchdog, three workers and a game server, each as a process.');
const { url, admin: ledger, workerKey, readerKey, linkTo } = await startSandbox();
const workers = new Map<string, ChildProcess>();

/** Each worker then waits to be sent its first window. */
async function startWorkers(cohorts: string[]): Promise<ChildProcess[]> {
  const settings = { RUNLEDGER_URL: url, RUNLEDGER_KEY: workerKey };
  const started = cohorts.map((cohort) => {
    const worker = startProcess(WORKER, [cohort], settings);
    workers.set(cohort, worker);
    return worker;
  });
  await Promise.all(started.map((worker) => once(worker, 'message')));
  return started;
}

const upcomingWindow = (): number => Math.ceil((Date.now() + 1000) / PERIOD_MS) * PERIOD_MS;

await startWorkers(COHORTS);

// From `startsAt` on, the ledger expects a run from every cohort for every window, whether or not
// its worker reports.
let window = upcomingWindow();
await ledger.defineJob({
  name: JOB,
  experiment: EXPERIMENT,
  cohorts: COHORTS,
  schedule: { every: `${PERIOD_MS}ms` },
  grace: `${GRACE_MS}ms`,
  startsAt: new Date(window),
});
for (const worker of workers.values()) worker.send(window);
console.log(`\nWatch it live: ${await linkTo(`/experiments/${EXPERIMENT}`)}\n`);

const game = startProcess(GAME_SERVER, ['game server'], {
  RUNLEDGER_URL: url,
  RUNLEDGER_KEY: readerKey,
});
const gameUrl = once(game, 'message').then(([address]) => address as string);

/** Joins a match as a player of that cohort, and resolves to the matchmaking that was served. */
async function play(cohort: string): Promise<string> {
  const response = await fetch(`${await gameUrl}/${cohort}`);
  return ((await response.json()) as { matchmaking: string }).matchmaking;
}

async function showPlayers(): Promise<void> {
  console.log('\nA player from each cohort joins a match on the game server:\n');
  printRow('player in', ...COHORTS);
  printRow('is served', ...(await Promise.all(COHORTS.map(play))));
}

/** Prints each cohort's health for the next window, once the surviving workers have reported. */
async function showNextWindow(): Promise<void> {
  const health = new Map<string, string>();
  const isWaitingFor = (cohort: string): boolean =>
    !workers.get(cohort)?.killed && (health.get(cohort) ?? 'PENDING') === 'PENDING';

  while (COHORTS.some(isWaitingFor)) {
    await sleep(Math.max(250, window - Date.now()));
    const { runs } = await ledger.runs({ job: JOB, window: new Date(window) });
    for (const run of runs) health.set(run.cohort, run.health);
  }
  printRow(formatTime(window), ...COHORTS.map((cohort) => health.get(cohort) ?? 'PENDING'));
  window += PERIOD_MS;
}

/** Kills workers between two windows, so that none of them is in the middle of a run. */
async function killWorkers(cohorts: string[], announcement: string): Promise<void> {
  while (window - Date.now() < PERIOD_MS / 4) await showNextWindow();
  for (const cohort of cohorts) workers.get(cohort)?.kill('SIGKILL');
  console.log(`\n${announcement}\n`);
}

/** The newest action that was decided for each cohort. */
const actions = new Map<string, Action>();

/** Follows the live subscription, and prints each decision that changes a cohort's action. */
async function followDecisions(): Promise<void> {
  for await (const { run, decision } of ledger.overdueRuns({ job: JOB })) {
    const { action, finding, rule, explanation } = decision;
    if (actions.get(run.cohort) === action) continue;
    actions.set(run.cohort, action);
    console.log(
      `overdueRuns: ${action} ${run.cohort}. Its ${formatTime(run.window)} run was ${finding}. ` +
        `Rule ${rule}: ${explanation}.`,
    );
  }
}

const readSignals = (cohorts: string[]): Promise<Signal[]> =>
  Promise.all(cohorts.map(async (cohort) => (await ledger.gate(EXPERIMENT, cohort)).signal));

async function showGates(): Promise<void> {
  console.log('\nThe gate, which a deployment asks before it widens a rollout:\n');
  printRow('cohort', ...COHORTS);
  printRow('signal', ...(await readSignals(COHORTS)));
}

void followDecisions();

console.log(
  `Each cohort owes a run every ${PERIOD_MS / 1000} s, with ${GRACE_MS / 1000} s of grace.\n`,
);
printRow('window (UTC)', ...COHORTS);
for (let shown = 0; shown < HEALTHY_WINDOWS; shown++) await showNextWindow();
await showPlayers();

await killWorkers(
  [KILLED_COHORT],
  `Killing the ${KILLED_COHORT} worker. It reports no error: it only falls silent.`,
);
while (actions.get(KILLED_COHORT) !== 'ROLLBACK') await showNextWindow();

// The demo does not notify the game server, which learns of the rollback from the ledger.
while ((await play(KILLED_COHORT)) === KILLED_COHORT) await sleep(100);
await showPlayers();

actions.clear();
await killWorkers(OTHER_COHORTS, 'Killing the other workers too, as if their scheduler had died.');
while (!OTHER_COHORTS.every((cohort) => actions.has(cohort))) await sleep(100);
await showGates();

console.log('\nStarting those two workers again. Nobody resumes anything.\n');
const restarted = await startWorkers(OTHER_COHORTS);
window = upcomingWindow();
for (const worker of restarted) worker.send(window);
do await showNextWindow();
while ((await readSignals(OTHER_COHORTS)).some((signal) => signal !== 'ADVANCE'));
await showGates();

if (process.stdin.isTTY && process.stdout.isTTY) {
  console.log('\nThe ledger stays up, for the link above. Press Enter or Ctrl-C to end it.');
  await Promise.race([once(process.stdin, 'data'), once(process.stdin, 'end')]);
}
process.exit(0);
