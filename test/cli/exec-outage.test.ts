import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharedCli } from '@runledger/test-support/cli';
import { temporaryFolder } from '@runledger/test-support/databases';
import { startManualClockServer } from '@runledger/test-support/manual-clock-server';
import { startProxy } from '@runledger/test-support/proxy';
import { until } from '@runledger/test-support/until';

const { server, start, cli } = sharedCli(startManualClockServer);

const HOUR_MS = 3_600_000;
const CLOCK_MARGIN_MS = 5 * 60_000;
const itWithProc = existsSync('/proc/self/fd') ? it : it.skip;

/** Lists the background processes that were started for runs with one of these deadlines. */
function backgroundFlushes(...deadlines: number[]) {
  const times = deadlines.map((deadline) => new Date(deadline + CLOCK_MARGIN_MS).toISOString());
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => times.some((time) => line.includes(`--background-until ${time}`)))
    .map((line) => ({ pid: parseInt(line), line }));
}

/** Commands wait until `cutAndFinish` has cut their route to the ledger. */
async function withRoute() {
  await server.advance(1);
  const proxy = await startProxy(server.url);
  const folder = temporaryFolder();
  const settings = {
    RUNLEDGER_URL: proxy.url,
    RUNLEDGER_KEY: server.workerKey,
    RUNLEDGER_STATE_DIR: folder,
    FINISH: join(folder, 'finish'),
  };
  const argsOf = (job: string, { code = 0, hours = 1 } = {}) => [
    ...`exec ${job} --once --grace ${hours}h --window ${server.now()} --report-timeout 200ms`.split(
      ' ',
    ),
    ...['--', 'sh', '-c', `echo ready; until [ -e "$FINISH" ]; do sleep 0.05; done; exit ${code}`],
  ];
  return {
    settings,
    argsOf,
    deadline: (hours = 1) => Date.parse(server.now()) + hours * HOUR_MS,
    claims: () =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
        /^flushes\/\w+\/./.test(name),
      ),
    kept: () => readdirSync(join(folder, 'reports')).filter((name) => name.endsWith('.json')),
    cutAndFinish() {
      proxy.cut();
      writeFileSync(settings.FINISH, '');
    },
    restore: () => proxy.forwardTo(server.url),
  };
}

const stateOf = async (job: string) => (await server.admin.runs({ job }))[0].state;

it.each([
  [0, 'SUCCEEDED'],
  [3, 'FAILED'],
])('exits with %i during an outage, and the outcome arrives when it ends', async (code, state) => {
  const route = await withRoute();
  const job = `exit-${code}`;
  const running = start(route.argsOf(job, { code }), route.settings);
  await running.waitForOutput('ready');
  route.cutAndFinish();

  // This resolves only when no process holds the output any longer.
  expect(await running.ended).toMatchObject({ code });
  expect(await stateOf(job)).toBe('RUNNING');
  expect(backgroundFlushes(route.deadline())).toEqual([
    { pid: expect.any(Number), line: expect.not.stringContaining(server.workerKey) },
  ]);

  route.restore();
  await until(() => backgroundFlushes(route.deadline()).length === 0);
  expect([await stateOf(job), route.kept(), route.claims()]).toEqual([state, [], []]);
});

it('leaves one process for all the runs that meet an outage, and it sends them all', async () => {
  const route = await withRoute();
  const hours = [3, 1, 2];
  const deadlines = hours.map((each) => route.deadline(each));
  const all = hours.map((each) =>
    start(route.argsOf(`of-${each}`, { hours: each }), route.settings),
  );
  await Promise.all(all.map((running) => running.waitForOutput('ready')));
  route.cutAndFinish();
  await Promise.all(all.map(({ ended }) => ended));

  await until(() => route.claims().length === 3 && backgroundFlushes(...deadlines).length === 1);
  route.restore();
  await until(() => backgroundFlushes(...deadlines).length === 0);
  for (const each of hours) expect(await stateOf(`of-${each}`)).toBe('SUCCEEDED');
});

it('gives up at the latest deadline of the runs that it took over, and keeps the report', async () => {
  const route = await withRoute();
  const running = start(route.argsOf('abandoned'), route.settings);
  await running.waitForOutput('ready');
  route.cutAndFinish();
  await running.ended;
  await until(() => route.claims().length === 1);

  const past = 'flush --background-until 2020-01-01T00:00Z';
  const successor = start(past, route.settings);
  await until(() => backgroundFlushes(route.deadline()).length === 0);
  expect(successor.isRunning()).toBe(true);

  await successor.kill('SIGKILL');
  rmSync(join(route.settings.RUNLEDGER_STATE_DIR, 'flushes'), { recursive: true });
  expect(await cli(past, route.settings)).toMatchObject({ code: 0 });
  expect([route.kept().length, route.claims()]).toEqual([1, []]);
});

it('cancels a start that a stop signal interrupted, so that the run is not left uncertain', async () => {
  const route = await withRoute();
  const stopOnceStarted = `import { ClientRequest } from 'node:http';
    const { end } = ClientRequest.prototype;
    ClientRequest.prototype.end = function (body) {
      if (process.argv[2] === 'exec' && body.includes('startRun')) {
        this.removeAllListeners('response').on('response', () => process.kill(process.pid));
      }
      return end.call(this, body);
    };`;
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(stopOnceStarted)}`;

  const ended = await cli(route.argsOf('interrupted'), { ...route.settings, NODE_OPTIONS });
  expect(ended).toMatchObject({ code: null, stdout: '' });
  await until(async () => (await stateOf('interrupted')) === 'SCHEDULED');
  expect((await server.admin.runs({ job: 'interrupted' }))[0].attempts).toHaveLength(1);
});

itWithProc("holds neither the caller's descriptors nor its folder", async () => {
  const route = await withRoute();
  const lock = join(temporaryFolder(), 'lock');
  const exec = [process.execPath, 'packages/cli/bin/runledger.js', ...route.argsOf('locked')];
  const shell = spawn('bash', ['-c', '"$@" 9>"$0" 200>"$0"', lock, ...exec], {
    env: { ...process.env, ...route.settings },
  });
  await once(shell.stdout, 'data');
  route.cutAndFinish();
  shell.stderr.resume();
  await once(shell, 'close');
  await until(() => route.claims().length === 1);

  const { pid } = backgroundFlushes(route.deadline())[0]!;
  const { stdout } = spawnSync('ls', ['-l', `/proc/${pid}/fd/`], { encoding: 'utf8' });
  expect(stdout).toContain('/dev/null');
  expect(stdout).not.toContain(lock);
  expect(readlinkSync(`/proc/${pid}/cwd`)).toBe('/');
  route.restore();
  await until(() => backgroundFlushes(route.deadline()).length === 0);
});
