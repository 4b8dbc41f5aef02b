import { fork } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { describeOnBothDatabases } from '@runledger/test-support/databases';
import { releasedHistorySql } from '../../bench/released-history-sql.ts';
import { Store } from '../../packages/server/src/store/store.ts';
import { restoreRelease } from '../../packages/server/test/helpers/released-database.ts';
import { migratedRows, releasedRows } from '../../packages/server/test/helpers/released-rows.ts';

async function killAt(database: object, fatalStep: string) {
  const script = new URL('migrating-process.ts', import.meta.url);
  const child = fork(script, [JSON.stringify({ database, fatalStep })], {
    execArgv: ['--import', 'tsx'],
  });
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
}

describeOnBothDatabases('a migration that is killed', (empty) => {
  test('loses nothing, and the next start finishes it and gives the space back', async () => {
    const database = await empty();
    const dialect = 'file' in database ? 'sqlite' : 'postgres';
    const history = releasedHistorySql(dialect, { cohorts: 20, windows: 60 });
    await restoreRelease(database, '0.1.0', history.join(';'));
    const before = await releasedRows(database);
    const size = () => ('file' in database ? statSync(database.file).size : 0);
    const sizeBefore = size();

    // By this step the old tables have been dropped.
    await killAt(database, 'building indexes');
    expect(await releasedRows(database)).toEqual(before);
    if ('file' in database) await killAt(database, 'shrinking the file');

    const store = await Store.open({
      database,
      onBegin: () => Promise.resolve(),
      onWarning: console.warn,
    });
    const after = await migratedRows(store, before).finally(() => store.close());
    expect(after).toEqual(before);
    expect(size()).toBeLessThanOrEqual(sizeBefore / 2);
  });
});
