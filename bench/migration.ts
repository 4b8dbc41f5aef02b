import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { readDatabaseSize, runSql, selectNumber } from './harness/database.ts';
import { fromRoot } from './harness/programs.ts';
import type { Round } from './harness/round.ts';
import type { Scenario } from './harness/scenario.ts';
import { createEmptyDatabase, type Database, startServer } from './harness/server.ts';
import { EVERY_MS, FIRST_WINDOW, releasedHistorySql } from './released-history-sql.ts';

const COHORTS = 200;

const readSample = async (name: string): Promise<Buffer> =>
  gunzipSync(await readFile(fromRoot(`packages/server/test/fixtures/0.1.0/${name}.gz`)));

async function createReleasedLedger(round: Round, windows: number): Promise<Database> {
  const database = await createEmptyDatabase(round);
  if ('file' in database) await writeFile(database.file, await readSample('sqlite.db'));
  else await runSql(database, String(await readSample('postgres.sql')));
  for (const statement of releasedHistorySql(round.database, { cohorts: COHORTS, windows })) {
    await runSql(database, statement);
  }
  return database;
}

/** Times a server's first start on a database of release 0.1.0. `--scale` sets the number of runs. */
export const migration: Scenario = {
  name: 'migration',
  rounds: 1,
  timeoutMinutes: 90,
  optIn: true,
  async measure(round) {
    const windows = round.scaled(2_000_000 / COHORTS);
    const runs = windows * COHORTS;
    const database = await createReleasedLedger(round, windows);
    const sizeBefore = await readDatabaseSize(database);

    const [startedAt, postgresCpu] = [performance.now(), round.readPostgresCpuSeconds()];
    const server = await startServer(round, {
      database,
      settings: { RUNLEDGER_RETENTION: 'forever' },
    });
    const seconds = (performance.now() - startedAt) / 1000;
    const cpuSeconds =
      (await server.readMetric('cpuSeconds')) + round.readPostgresCpuSeconds() - postgresCpu;
    const megabytes = await server.readMetric('peakMegabytes');
    const sizeAfter = await readDatabaseSize(database);

    const id = `rewards/cohort-7/${new Date(FIRST_WINDOW + EVERY_MS).toISOString()}`;
    const found = await server.admin.request(`{ run(id: "${id}") { health attempts { state } } }`);
    assert.equal(
      JSON.stringify(found),
      '{"run":{"health":"ON_TIME","attempts":[{"state":"SUCCEEDED"}]}}',
    );
    await server.stop();
    const added = `(select count(*) from runs where window_at < ${FIRST_WINDOW + windows * EVERY_MS})`;
    assert.equal(await selectNumber(database, added), runs);

    return [
      { name: `migrating ${runs} runs`, value: seconds, unit: 's' },
      { name: 'CPU time of the server and the database', value: cpuSeconds, unit: 's' },
      { name: "the server's peak memory", value: megabytes, unit: 'MB' },
      { name: 'size before', value: sizeBefore / 1e6, unit: 'MB' },
      { name: 'size after', value: sizeAfter / 1e6, unit: 'MB' },
    ];
  },
};
