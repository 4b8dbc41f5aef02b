import { describeOnPostgres } from '@runledger/test-support/databases';
import { migratedPostgres } from '@runledger/test-support/migrated-databases';
import { openTestLedger } from '@runledger/test-support/test-ledger';

const JIT = `select current_setting('jit') as jit, source from pg_settings where name = 'jit'`;

describeOnPostgres("PostgreSQL's JIT compiler", () => {
  test('is off for every query, but not for the session', async () => {
    const ledger = (await openTestLedger(await migratedPostgres())).internals();
    const off = [{ jit: 'off', source: 'session' }];
    expect(await ledger.db.sql(JIT)).toEqual(off);
    expect(await ledger.write((tx) => Promise.all([tx.sql(JIT), tx.sql(JIT)]))).toEqual([off, off]);
    // The server adds nothing to a statement that does not begin with `select`.
    expect(await ledger.db.sql(`(${JIT})`)).not.toEqual(off);
  });
});
