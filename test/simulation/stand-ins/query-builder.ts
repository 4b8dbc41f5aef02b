import { LibSqlDriver } from '@mikro-orm/libsql';
import { connect } from '../../../packages/server/src/store/connect.ts';
import type { Dialect } from '../../../packages/server/src/store/dialects/dialect.ts';
import { outsideSimulation } from '../world/patch-globals.ts';

/** A real MikroORM, which only ever writes the text of queries. */
const orm = await connect(
  { options: { driver: LibSqlDriver, dbName: ':memory:' } } as unknown as Dialect,
  console.warn,
);
await orm.close();

export const platform = orm.em.getPlatform();

const INSTANT = /\b\d{13}\b/g;
/** The instants in a cached query are this plus their position. */
const FIRST_PLACEHOLDER = 5_000_000_000_000;
const texts = new Map<string, string>();

/** Records the calls on a query builder, and makes them on a real one only for a new kind of query. */
export class CachedQueryBuilder {
  private readonly calls: [method: string, ...args: unknown[]][] = [];

  constructor(private readonly schema: { readonly name: unknown }) {}

  where = (filter: object) => this.record('where', filter);
  andWhere = (sql: string, params: unknown[]) => this.record('andWhere', sql, params);
  orderBy = (order: object) => this.record('orderBy', order);
  limit = (count: number) => this.record('limit', count);
  delete = (filter: object) => this.record('delete', filter);

  getFormattedQuery() {
    const instants: string[] = [];
    const calls = JSON.stringify(this.calls, requireDefined).replace(INSTANT, (instant) =>
      String(FIRST_PLACEHOLDER + instants.push(instant) - 1),
    );
    const key = `${String(this.schema.name)} ${calls}`;
    if (!texts.has(key)) {
      const builder: any = orm.em.createQueryBuilder(this.schema as never);
      for (const [method, ...args] of JSON.parse(calls)) builder[method](...args);
      // knex draws a random id for each query, and an earlier seed may have built this one.
      texts.set(
        key,
        outsideSimulation(() => builder.getFormattedQuery()),
      );
    }
    return texts.get(key)!.replace(INSTANT, (each) => instants[Number(each) - FIRST_PLACEHOLDER]!);
  }

  private record(method: string, ...args: unknown[]) {
    this.calls.push([method, ...args]);
    return this;
  }
}

/** JSON would change such a value, and the query with it. */
function requireDefined(key: string, value: unknown) {
  if (value === undefined || value === Infinity || value === -Infinity)
    throw new Error(`The filter's ${key} is ${String(value)}.`);
  return value;
}
