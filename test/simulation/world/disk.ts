// Stands between the server and SQLite at the one moment that matters to durability: the commit.
import Database from 'libsql';

type Connection = Database.Database;

export interface Disk {
  /** Runs each of the server's statements of control, or throws instead. */
  exec(connection: Connection, sql: string, proceed: () => void): void;
}

let mounted: Disk | undefined;

export const mount = (disk: Disk | undefined) => void (mounted = disk);

// eslint-disable-next-line @typescript-eslint/unbound-method
const { exec } = Database.prototype;

Database.prototype.exec = function (this: Connection, sql: string) {
  const proceed = () => void exec.call(this, sql);
  if (mounted) mounted.exec(this, sql, proceed);
  else proceed();
  return this;
};

/** What the system does for a process that dies: its locks go, and what it had not committed. */
export function abandon(connection: Connection) {
  if (!connection.open) return;
  if (connection.inTransaction) exec.call(connection, 'rollback');
  connection.close();
}
