/** The parts of the DDL that differ between the two databases. */
export interface Ddl {
  /**
   * The column type for names: text that sorts by its bytes, so that ranges and cursors behave the
   * same on both databases.
   */
  readonly name: string;
  readonly json: string;
  /** A table of the strings in a JSON array. Its columns are `value` and `key`, the position. */
  readonly elementsOf: (array: string, alias: string) => string;
  /**
   * Creates a trigger that rejects any update for which the condition on `old` and `new` is true.
   */
  readonly forbid: (rule: string, table: string, condition: string) => string[];
  /**
   * Like `forbid`, for two conditions that must both be true. The first reads no table, and is all
   * that an ordinary update costs.
   */
  readonly forbidWhen: (rule: string, table: string, change: string, condition: string) => string[];
  /** Drops what `forbid` created. */
  readonly allow: (rule: string) => string;
  readonly onlyOnPostgres: (...statements: string[]) => string[];
  readonly choose: <Sql>(options: Record<'sqlite' | 'postgres', Sql>) => Sql;
}

export const SQLITE_DDL: Ddl = {
  name: 'text',
  json: 'text',
  elementsOf: (array, alias) => `json_each(${array}) ${alias}`,
  forbid: (rule, table, condition) => [
    `create trigger ${rule} before update on ${table} when ${condition}
     begin select raise(abort, '${rule}'); end`,
  ],
  forbidWhen: (rule, table, change, condition) =>
    SQLITE_DDL.forbid(rule, table, `(${change}) and ${condition}`),
  allow: (rule) => `drop trigger ${rule}`,
  onlyOnPostgres: () => [],
  choose: ({ sqlite }) => sqlite,
};

const raiseIf = (rule: string, condition: string): string =>
  `create function ${rule}() returns trigger language plpgsql as $$ begin
       if ${condition} then raise exception '${rule}'; end if;
       return new;
     end $$`;

export const POSTGRES_DDL: Ddl = {
  name: 'text collate "C"',
  json: 'json',
  elementsOf: (array, alias) =>
    `json_array_elements_text(${array}) with ordinality ${alias} (value, key)`,
  forbid: (rule, table, condition) => [
    raiseIf(rule, condition),
    `create trigger ${rule} before update on ${table} for each row execute function ${rule}()`,
  ],
  // A trigger that runs before the update would lock each row first.
  forbidWhen: (rule, table, change, condition) => [
    raiseIf(rule, condition),
    `create trigger ${rule} after update on ${table} for each row when (${change})
     execute function ${rule}()`,
  ],
  allow: (rule) => `drop function ${rule} cascade`,
  onlyOnPostgres: (...statements) => statements,
  choose: ({ postgres }) => postgres,
};
