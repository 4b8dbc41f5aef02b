import { queryPostgres } from './postgres.ts';
import { execute, fromRoot } from './programs.ts';
import type { Stage } from './stage.ts';

const TABLES = `
  create table checks (id int primary key, pings int not null default 0, last_ping timestamptz);
  create table pings (id bigserial primary key, check_id int not null, at timestamptz not null);
  insert into checks (id) select generate_series(1, 10000);
  analyze`;

/** How often a second PostgreSQL commits one UPDATE plus one INSERT, for 64 clients. */
export async function pgbenchRate(stage: Stage): Promise<number> {
  const url = await stage.emptyPostgres();
  await queryPostgres(url, TABLES);
  const load = ['--client=64', `--time=${stage.sized(3)}`, '--no-vacuum'];
  const script = `--file=${fromRoot('bench/harness/pgbench.sql')}`;
  const { stdout } = await execute('pgbench', [...load, script, url], { signal: stage.signal });
  return Number(/^tps = ([\d.]+)/m.exec(stdout)?.[1]);
}
