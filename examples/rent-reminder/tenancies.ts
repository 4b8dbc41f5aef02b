// The application's own database. Nothing in it is ever sent to the ledger.
import type { Commit, Counts, RunIdentity } from '@runledger/sdk';
import Database from 'libsql';

const TENANTS_PER_COHORT = 100;

const SCHEMA = `
  create table tenants (id integer primary key, cohort text not null);
  create table snapshots (night text not null, tenant integer not null, cohort text not null);
  create table reminders (night text not null, tenant integer not null, wording text not null);
  create table applied_runs (id text primary key, at text not null, counts text not null);`;

export interface Audit {
  readonly owed: number;
  readonly repeated: number;
  readonly missed: number;
}

export class Tenancies {
  private readonly db: Database.Database;

  constructor(file: string, cohorts: readonly string[]) {
    this.db = new Database(file);
    this.db.exec(SCHEMA);
    const add = this.db.prepare('insert into tenants (cohort) values (?)');
    this.db.transaction(() => {
      for (const cohort of cohorts) {
        for (let n = 0; n < TENANTS_PER_COHORT; n++) add.run(cohort);
      }
    })();
  }

  /** Records which tenants are to be reminded that night. */
  takeSnapshot(night: string): Counts {
    const copy = this.db.prepare('insert into snapshots select ?, id, cohort from tenants');
    return { tenants: copy.run(night).changes };
  }

  /** Stores the run's id in the same transaction, so that `findCommit` can tell whether it committed. */
  queueReminders({ id, cohort, window }: RunIdentity, wording: string): Counts {
    return this.db.transaction(() => {
      const { changes: reminded } = this.db
        .prepare(
          'insert into reminders select night, tenant, ? from snapshots where night = ? and cohort = ?',
        )
        .run(wording, window, cohort);
      this.db
        .prepare('insert into applied_runs values (?, ?, ?)')
        .run(id, new Date().toISOString(), JSON.stringify({ reminded }));
      return { reminded };
    })();
  }

  findCommit(id: string): Commit | undefined {
    const row = this.db.prepare('select at, counts from applied_runs where id = ?').get(id) as
      { at: string; counts: string } | undefined;
    return row && { finishedAt: row.at, counts: JSON.parse(row.counts) as Counts };
  }

  /** The wording that a cohort's tenants got that night, if any. */
  wordingSent(night: string, cohort: string): string | undefined {
    const row = this.db
      .prepare(
        'select wording from reminders join tenants on id = tenant where night = ? and cohort = ?',
      )
      .get(night, cohort) as { wording: string } | undefined;
    return row?.wording;
  }

  /** Compares the reminders with the snapshots. */
  audit(): Audit {
    return this.db
      .prepare(
        `select count(*) as owed, sum(sent > 1) as repeated, sum(sent = 0) as missed from (
           select count(wording) as sent from snapshots left join reminders using (night, tenant)
           group by night, tenant)`,
      )
      .get() as Audit;
  }
}
