import { pathToFileURL } from 'node:url';
import Database from 'libsql';

/** A backup has this as its `user_version`, until a server starts on it. */
export const BACKUP_MARK = 1;

function using<Result>(db: Database.Database, work: (db: Database.Database) => Result): Result {
  try {
    db.exec('pragma busy_timeout = 5000');
    return work(db);
  } finally {
    db.close();
  }
}

const readOnly = (file: string): Database.Database =>
  new Database(`${pathToFileURL(file).href}?mode=ro`);

/** Fills an empty file with the ledger as of one instant. Its server goes on writing meanwhile. */
export function copyLedger(file: string, into: string): void {
  using(readOnly(file), (db) => db.prepare('vacuum into ?').run([into]));
  using(new Database(into), (copy) => {
    // It fails on what is no ledger, such as an empty file.
    copy.exec(`select id from head; pragma user_version = ${BACKUP_MARK}`);
  });
}
