import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createApiClient } from '@runledger/test-support/api-client';
import {
  afterTest,
  describeOnPostgres,
  emptyPostgres,
  queryPostgres,
  temporaryFolder,
} from '@runledger/test-support/databases';
import { actionsAt, defineRewards, keyOf } from '@runledger/test-support/rollout';
import { ADMIN_KEY } from '@runledger/test-support/runledger';
import { openTestLedger } from '@runledger/test-support/test-ledger';
import { until } from '@runledger/test-support/until';
import { startLoad } from './load.ts';
import { TEST_TIMEOUT_MS, rounds, printSummary } from './rounds.ts';

const FULL = { code: 'UNAVAILABLE', message: expect.stringMatching(/disk is full/) };

const HAS_PRLIMIT =
  !spawnSync('prlimit', ['--version']).error || process.env.RUNLEDGER_TEST_NO_SKIP;

/**
 * A server whose log is on the same disk as its ledger, and whose files can be kept from growing.
 */
async function startOnSmallDisk() {
  const folder = temporaryFolder();
  const logFile = join(folder, 'log');
  const log = openSync(logFile, 'a');
  const program = fileURLToPath(new URL('../../packages/cli/bin/runledger.js', import.meta.url));
  const child = spawn(process.execPath, [program, 'serve'], {
    env: { RUNLEDGER_PORT: '0', RUNLEDGER_DATA_DIR: folder, RUNLEDGER_ADMIN_KEY: ADMIN_KEY },
    stdio: ['ignore', log, 'inherit'],
  });
  closeSync(log);
  const exited = once(child, 'exit');
  const kill = async (signal: NodeJS.Signals) => {
    child.kill(signal);
    return (await exited)[0];
  };
  afterTest(() => kill('SIGKILL'));

  const logged = () => readFileSync(logFile, 'utf8');
  const url = await until(() => /"url":"(.+?)"/.exec(logged())?.[1], logged);
  return {
    ...{ url, admin: createApiClient(() => url, ADMIN_KEY), logged, kill },
    limitFilesTo: (bytes: number | 'unlimited') =>
      execFileSync('prlimit', [`--pid=${child.pid}`, `--fsize=${bytes}:`]),
  };
}

(HAS_PRLIMIT ? describe : describe.skip)('a full disk under SQLite (needs prlimit)', () => {
  it(
    'is named in each refusal and loses no report, and the server recovers without a restart',
    async () => {
      const server = await startOnSmallDisk();
      const { url, admin } = server;
      const load = await startLoad(server);
      const readiness = async () => (await fetch(`${url}/readyz`)).status;

      const fillings = rounds(2, 20);
      for (let round = 0; round < fillings; round++) {
        await load.untilMoreAcknowledged(50);
        const refused = load.failures.length;
        // With no room at all the log fails too. With a little, writes break off in the middle.
        server.limitFilesTo(round * 50_001);
        await until(() => load.failures.length > refused);

        if (round === 0) {
          await until(async () => (await readiness()) === 503);
          await expect(admin.define({ name: 'refused', grace: '1h' })).rejects.toMatchObject(FULL);
          expect(await admin.gql('{ jobCount }')).toEqual({ jobCount: 1 });
        }
        if (round === 1) await until(() => server.logged().includes('disk is full'));
        server.limitFilesTo('unlimited');
        await until(async () => (await readiness()) === 200);
      }

      await load.untilMoreAcknowledged(50);
      await load.expectAllStoredIn(admin);
      for (const failure of load.failures) expect(failure).toMatchObject(FULL);
      expect(await admin.gql('{ jobCount }')).toEqual({ jobCount: 1 });
      expect(await admin.outages()).not.toEqual([]);

      server.limitFilesTo(0);
      expect(await server.kill('SIGTERM')).toBe(0);
      printSummary({ fillings, stored: load.acknowledged.length, refused: load.failures.length });
    },
    TEST_TIMEOUT_MS,
  );
});

/**
 * Raises PostgreSQL's disk-full error for one table only. A heartbeat needs no new page, so it
 * works.
 */
const FAIL_ATTEMPT_INSERTS = `
  create function no_room() returns trigger language plpgsql as $$ begin
    raise disk_full using message = 'could not extend file: No space left on device';
  end $$;
  create trigger no_room before insert on attempts for each row execute function no_room()`;

describeOnPostgres('a disk with room for a heartbeat but not for a report', () => {
  it('is an outage, so the report that it refused causes no rollback', async () => {
    const database = await emptyPostgres();
    const ledger = await openTestLedger(database);
    await defineRewards(ledger);
    await ledger.advanceTo('12:01:50');

    await queryPostgres(database.url, FAIL_ATTEMPT_INSERTS);
    await expect(ledger.complete(keyOf('12:00'))).rejects.toMatchObject(FULL);
    ledger.clock.now += 400;
    await ledger.internals().heartbeat();
    await queryPostgres(database.url, 'drop function no_room cascade');

    expect(await ledger.outages()).toMatchObject([{ cause: 'DISK_ERROR' }]);
    expect(await actionsAt(ledger, '12:02')).toEqual(['FREEZE']);
    expect(await ledger.complete(keyOf('12:00'))).toMatchObject({ state: 'SUCCEEDED' });
    expect(JSON.stringify(ledger.logged)).toContain('disk is full');
    expect(await actionsAt(ledger, '12:07')).toEqual(['ROLLBACK']);
  });
});
