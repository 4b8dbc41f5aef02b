import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync } from 'node:fs';
import { afterTest, queryPostgres, temporaryFolder } from '@runledger/test-support/databases';
import { freePort } from '@runledger/test-support/free-port';
import { POSTGRES_ENV } from '@runledger/test-support/postgres-programs';
import { until } from '@runledger/test-support/until';

const idOfPostgres = (flag: string) => Number(execFileSync('id', [flag, 'postgres']));

/** PostgreSQL and PgBouncer refuse to run as root. */
export const unprivilegedUser = () =>
  process.getuid?.() === 0 && { uid: idOfPostgres('-u'), gid: idOfPostgres('-g') };

/** Starts a private PostgreSQL that the test may stop. The URL connects as an unprivileged user. */
export async function startCluster(settings: Record<string, string>) {
  const folder = temporaryFolder();
  const owner = unprivilegedUser();
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const options = { cwd: folder, env: POSTGRES_ENV, ...owner };
  execFileSync('initdb', ['-D', 'db', '-U', 'admin', '-A', 'trust', '-E', 'UTF8', '-N'], options);

  const port = await freePort();
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', ...settings };
  const flags = Object.entries(all).map(([name, value]) => `--${name}=${value}`);

  async function start() {
    const postgres = spawn('postgres', ['-D', 'db', ...flags], options);
    const ended = once(postgres, 'close');
    const stop = (signal: NodeJS.Signals) => {
      postgres.kill(signal);
      return ended;
    };
    afterTest(() => stop('SIGQUIT'));
    let log = '';
    postgres.stderr.setEncoding('utf8').on('data', (text: string) => (log += text));
    await until(
      () => log.includes('ready to accept connections'),
      () => log,
    );
    return stop;
  }

  let stop = await start();
  for (const sql of ['create role app login', 'create database app owner app', 'checkpoint']) {
    await queryPostgres(`postgres://admin@127.0.0.1:${port}/postgres`, sql);
  }
  return {
    url: `postgres://app@127.0.0.1:${port}/app`,
    /** An immediate stop is a crash: it writes nothing out, and the next start has to recover. */
    stop: (mode: 'fast' | 'immediate') => stop(mode === 'fast' ? 'SIGINT' : 'SIGQUIT'),
    start: async () => void (stop = await start()),
  };
}
