import { BigIntType, EntitySchema, type EntitySchemaMetadata } from '@mikro-orm/core';

/** Rows are the domain's own plain values. Constraints and indexes are in the migrations. */
export interface Table<Row extends object> {
  readonly name: string;
  readonly schema: EntitySchema<Row>;
  readonly primaryKey: readonly (keyof Row & string)[];
}

export const text = { type: 'text', nullable: true };
export const flag = { type: 'boolean' };
export const json = { type: 'json', nullable: true };
export const number = { type: new BigIntType('number'), nullable: true };
/** `window` is a reserved word in SQL. */
export const window = { ...number, fieldName: 'window_at' };

export function table<Row extends object>(
  name: string,
  primaryKey: Table<Row>['primaryKey'],
  columns: Record<keyof Row, object>,
): Table<Row> {
  const properties = Object.fromEntries(
    Object.entries<object>(columns).map(([property, column]) => {
      const primary = primaryKey.some((key) => key === property);
      return [property, { ...column, primary, autoincrement: false }];
    }),
  );
  const metadata = { name, tableName: name, properties } as EntitySchemaMetadata<Row>;
  return { name, schema: new EntitySchema<Row>(metadata), primaryKey };
}
