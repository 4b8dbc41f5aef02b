/** The few words of DDL in which the two databases differ. */
export interface Ddl {
  /** Text that sorts by its bytes, so that ranges and cursors mean the same on both. */
  readonly name: string;
  readonly json: string;
  /** Makes updates fail that meet a condition on `old` and `new`. */
  forbid(rule: string, table: string, condition: string): string[];
}

export const SQLITE_DDL: Ddl = {
  name: 'text',
  json: 'text',
  forbid: (rule, table, condition) => [
    `create trigger ${rule} before update on ${table} when ${condition}
     begin select raise(abort, '${rule}'); end`,
  ],
};

export const POSTGRES_DDL: Ddl = {
  name: 'text collate "C"',
  json: 'json',
  forbid: (rule, table, condition) => [
    `create function ${rule}() returns trigger language plpgsql as $$ begin
       if ${condition} then raise exception '${rule}'; end if;
       return new;
     end $$`,
    `create trigger ${rule} before update on ${table} for each row execute function ${rule}()`,
  ],
};
