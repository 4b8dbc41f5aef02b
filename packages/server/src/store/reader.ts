import type { EntityData, FilterQuery, FindOptions } from '@mikro-orm/core';
import type { SqlEntityManager } from '@mikro-orm/knex';
import DataLoader from 'dataloader';
import { LRUCache } from 'lru-cache';
import type { Policy } from '../domain/job.ts';
import { policies, type Table } from './tables.ts';

/** Keeps a statement well within what either database will parse. */
export const ROWS_PER_STATEMENT = 500;

export interface Selection<Row> {
  readonly orderBy?: Partial<Record<keyof Row, 'asc' | 'desc'>>;
  readonly limit?: number;
}

export const keyOf = <Row>(columns: readonly (keyof Row)[], row: Partial<Row>): string =>
  columns.map((column) => String(row[column] ?? '\0')).join('\n');

export const columnsOf = <Row>(match: Partial<Row>): (keyof Row)[] =>
  Object.keys(match) as (keyof Row)[];

export type Group<Item> = [Item, ...Item[]];

export function groupBy<Item>(
  items: Iterable<Item>,
  keyFor: (item: Item) => string,
): Map<string, Group<Item>> {
  const groups = new Map<string, Group<Item>>();
  for (const item of items) {
    const key = keyFor(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Versions of jobs never change, and one may name 10,000 cohorts, so they are read once. */
export type PolicyCache = LRUCache<string, Policy>;

export const newPolicyCache = (): PolicyCache =>
  new LRUCache({ maxSize: 500_000, sizeCalculation: ({ cohorts }) => 10 + cohorts.length });

/** Reads what is committed. Look-ups of one shape that are made together share a statement. */
export class Reader {
  /** Whether a look-up's answer stays true, so that it need not be made again. */
  protected readonly remembers: boolean = false;
  protected readonly isCommitted: (policy: Policy) => boolean = () => true;

  protected readonly loaders = new Map<string, unknown>();

  constructor(
    protected readonly em: SqlEntityManager,
    private readonly policyCache: PolicyCache,
  ) {}

  /** The rows whose columns equal the match's. Name last the column that varies most. */
  all<Row extends object>(table: Table<Row>, match: Partial<Row>): Promise<readonly Row[]> {
    const columns = columnsOf(match);
    const shape = `${table.name} ${columns.join()}`;
    let loader = this.loaders.get(shape) as DataLoader<Partial<Row>, Row[], string> | undefined;
    if (!loader) {
      loader = new DataLoader((matches) => this.lookUp(table, columns, matches), {
        cache: this.remembers,
        cacheKeyFn: (each) => keyOf(columns, each),
        maxBatchSize: ROWS_PER_STATEMENT,
      });
      this.loaders.set(shape, loader);
    }
    return loader.load(match);
  }

  async get<Row extends object>(table: Table<Row>, match: Partial<Row>): Promise<Row | undefined> {
    return (await this.all(table, match))[0];
  }

  /** For a row that a foreign key vouches for. */
  async require<Row extends object>(table: Table<Row>, match: Partial<Row>): Promise<Row> {
    const row = await this.get(table, match);
    if (!row) throw new Error(`${table.name} has no row for ${JSON.stringify(match)}.`);
    return row;
  }

  async policy(job: string, version: number): Promise<Policy> {
    const key = `${job} ${version}`;
    const policy = this.policyCache.get(key) ?? (await this.require(policies, { job, version }));
    if (this.isCommitted(policy)) this.policyCache.set(key, policy);
    return policy;
  }

  find<Row extends object>(
    table: Table<Row>,
    where: FilterQuery<Row>,
    selection: Selection<Row> = {},
  ): Promise<Row[]> {
    return this.query(() => this.select(table, where, selection));
  }

  /** Whole rows of a table, chosen by SQL. */
  async rows<Row extends object>(
    table: Table<Row>,
    sql: string,
    params: unknown[] = [],
  ): Promise<Row[]> {
    const found = await this.sql<EntityData<Row>>(sql, params);
    const em = this.em.fork();
    return found.map((row) => ({ ...em.map<Row>(table.schema, row) }));
  }

  /** PostgreSQL answers a bigint as text, so pass what is numeric through `Number`. */
  sql<Result extends object>(sql: string, params: unknown[] = []): Promise<Result[]> {
    return this.query(() => this.em.execute<Result[]>(sql, params));
  }

  /** Every statement passes through here. */
  protected run<Result>(statement: () => Promise<Result>): Promise<Result> {
    return statement();
  }

  /** Every statement that is not a look-up passes through here first. */
  protected query<Result>(statement: () => Promise<Result>): Promise<Result> {
    return this.run(statement);
  }

  private async select<Row extends object>(
    table: Table<Row>,
    where: FilterQuery<Row>,
    selection: Selection<Row>,
  ): Promise<Row[]> {
    const found = await this.em.find<Row>(table.schema, where, {
      limit: selection.limit,
      orderBy: selection.orderBy as FindOptions<Row>['orderBy'],
      disableIdentityMap: true,
    });
    return found.map((row) => ({ ...row }));
  }

  private async lookUp<Row extends object>(
    table: Table<Row>,
    columns: (keyof Row)[],
    matches: readonly Partial<Row>[],
  ): Promise<Row[][]> {
    const [leading, last] = [columns.slice(0, -1), columns.at(-1) as keyof Row];
    const alternatives = [...groupBy(matches, (match) => keyOf(leading, match)).values()].map(
      (group) => ({ ...group[0], [last]: { $in: [...new Set(group.map((each) => each[last]))] } }),
    );
    const where = (columns.length > 0 ? { $or: alternatives } : {}) as FilterQuery<Row>;
    const rows = await this.run(() => this.select(table, where, {}));
    const found = groupBy(rows, (row) => keyOf(columns, row));
    return matches.map((match) => found.get(keyOf(columns, match)) ?? []);
  }
}
