import type { FilterQuery } from '@mikro-orm/core';
import DataLoader from 'dataloader';
import { LRUCache } from 'lru-cache';
import type { JobVersion } from '../../domain/jobs/job.ts';
import { jobVersions, type Table } from '../tables/index.ts';
import type { Selection, Statements } from './statements.ts';

/** Keeps each statement short, because SQLite runs it on the thread that handles reports. */
export const ROWS_PER_STATEMENT = 1000;

export type RowKey = unknown;

/** A value for a `Map`, which is the same for rows that are equal in these columns. */
export function keyOf<Row>(columns: readonly (keyof Row)[], row: Partial<Row>): RowKey {
  if (columns.length === 1) return row[columns[0] as keyof Row] ?? null;
  let key = '';
  for (const column of columns) key += `${String(row[column] ?? '\0')}\n`;
  return key;
}

export const columnsOf = <Row>(match: Partial<Row>): (keyof Row)[] =>
  Object.keys(match) as (keyof Row)[];

/** Look-ups can share a statement if they name the same columns, and the same ones as null. */
export function lookUpShape(match: Readonly<Record<string, unknown>>): string {
  let shape = '';
  for (const column in match) shape += match[column] == null ? ` no ${column}` : ` ${column}`;
  return shape;
}

export type Group<Item> = [Item, ...Item[]];

export function groupBy<Item, Key = string>(
  items: Iterable<Item>,
  keyFor: (item: Item) => Key,
): Map<Key, Group<Item>> {
  const groups = new Map<Key, Group<Item>>();
  for (const item of items) {
    const key = keyFor(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Job versions are cached, because they never change. */
export type JobVersionCache = LRUCache<string, JobVersion>;

export const newJobVersionCache = (): JobVersionCache => new LRUCache({ max: 50_000 });

/** Reads committed data. Concurrent look-ups of the same shape are batched into one statement. */
export class Reader {
  protected readonly isCommitted: (jobVersion: JobVersion) => boolean = () => true;

  private readonly loaders = new Map<string, unknown>();

  constructor(
    protected readonly statements: Statements,
    private readonly jobVersionCache: JobVersionCache,
  ) {}

  /** Looks up the rows whose columns have the values in `match`. */
  all<Row extends object>(table: Table<Row>, match: Partial<Row>): Promise<readonly Row[]> {
    const shape = table.name + lookUpShape(match);
    let loader = this.loaders.get(shape) as DataLoader<Partial<Row>, Row[]> | undefined;
    if (!loader) {
      loader = new DataLoader((matches) => this.lookUp(table, matches), {
        cache: false,
        maxBatchSize: ROWS_PER_STATEMENT,
      });
      this.loaders.set(shape, loader);
    }
    return loader.load(match);
  }

  async get<Row extends object>(table: Table<Row>, match: Partial<Row>): Promise<Row | undefined> {
    return (await this.all(table, match))[0];
  }

  /** Like `get`, for a row that a foreign key guarantees to exist. */
  require<Row extends object>(table: Table<Row>, match: Partial<Row>): Promise<Row> {
    return this.get(table, match).then((row) => {
      if (!row) throw new Error(`${table.name} has no row for ${JSON.stringify(match)}.`);
      return row;
    });
  }

  async jobVersion(job: string, version: number): Promise<JobVersion> {
    const key = `${job} ${version}`;
    const jobVersion =
      this.jobVersionCache.get(key) ?? (await this.require(jobVersions, { job, version }));
    if (this.isCommitted(jobVersion)) this.jobVersionCache.set(key, jobVersion);
    return jobVersion;
  }

  find<Row extends object>(
    table: Table<Row>,
    where: FilterQuery<Row>,
    selection: Selection<Row> = {},
  ): Promise<Row[]> {
    return this.query(() => this.statements.find(table, where, selection));
  }

  /** Reads whole rows of a table with an SQL query. */
  rows<Row extends object>(table: Table<Row>, sql: string, params: unknown[] = []): Promise<Row[]> {
    return this.query(() => this.statements.rows(table, sql, params));
  }

  /** PostgreSQL returns a bigint as a string, so convert numeric results with `Number`. */
  sql<Result extends object>(sql: string, params: unknown[] = []): Promise<Result[]> {
    return this.query(() => this.statements.sql<Result>(sql, params));
  }

  /** Every statement passes through here. */
  protected run<Result>(statement: () => Promise<Result>): Promise<Result> {
    return statement();
  }

  /** Every statement that is not a look-up passes through here first. */
  protected query<Result>(statement: () => Promise<Result>): Promise<Result> {
    return this.run(statement);
  }

  private async lookUp<Row extends object>(
    table: Table<Row>,
    matches: readonly Partial<Row>[],
  ): Promise<Row[][]> {
    const columns = columnsOf<Row>(matches[0] ?? {});
    const distinct = new Map(matches.map((match) => [keyOf(columns, match), match]));
    const rows = await this.run(() => this.statements.lookUp(table, [...distinct.values()]));
    const found = groupBy(rows, (row) => keyOf(columns, row));
    return matches.map((match) => found.get(keyOf(columns, match)) ?? []);
  }
}
