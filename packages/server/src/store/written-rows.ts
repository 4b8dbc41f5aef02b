import { columnsOf, keyOf } from './reader.ts';
import type { Table } from './tables.ts';

interface Index<Row> {
  readonly columns: (keyof Row)[];
  readonly ids: Map<string, Set<string>>;
}

/** The rows that one transaction has put into one table, and those still to be sent. */
export class WrittenRows<Row extends object> {
  private readonly rows = new Map<string, Row>();
  private readonly unsent = new Map<string, Row>();
  private readonly indexes = new Map<string, Index<Row>>();

  constructor(private readonly table: Table<Row>) {}

  put(row: Row): void {
    const id = this.idOf(row);
    this.rows.set(id, row);
    this.unsent.set(id, row);
    for (const index of this.indexes.values()) enter(index, id, row);
  }

  /** What a look-up finds now, given what it found in the database at any earlier time. */
  overlay(loaded: readonly Row[], match: Partial<Row>): readonly Row[] {
    const { columns, ids } = this.indexOn(columnsOf(match));
    const key = keyOf(columns, match);
    const written = [...(ids.get(key) ?? [])].flatMap((id) => this.rows.get(id) ?? []);
    return [
      ...loaded.filter((row) => !this.rows.has(this.idOf(row))),
      ...written.filter((row) => keyOf(columns, row) === key),
    ];
  }

  /** In the order in which they were first put, which is the order that constraints expect. */
  takeUnsent(): Row[] {
    const rows = [...this.unsent.values()];
    this.unsent.clear();
    return rows;
  }

  private idOf(row: Row): string {
    return keyOf<Row>(this.table.primaryKey, row);
  }

  private indexOn(columns: (keyof Row)[]): Index<Row> {
    let index = this.indexes.get(columns.join());
    if (!index) {
      index = { columns, ids: new Map() };
      for (const [id, row] of this.rows) enter(index, id, row);
      this.indexes.set(columns.join(), index);
    }
    return index;
  }
}

function enter<Row>({ columns, ids }: Index<Row>, id: string, row: Row): void {
  const key = keyOf(columns, row);
  ids.set(key, (ids.get(key) ?? new Set<string>()).add(id));
}
