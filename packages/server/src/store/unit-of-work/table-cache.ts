import type { Table } from '../tables/index.ts';
import { columnsOf, keyOf, type RowKey } from './reader.ts';

/** Holds the newest version of one row, for every look-up that has it. */
interface Slot<Row> {
  row: Row;
}

/** The rows that have the same values in an index's columns. */
interface Entry<Row> {
  slots: Slot<Row>[];
  /** True once the stored rows have been added to those that were written. */
  loaded: boolean | Promise<Entry<Row>>;
}

/** One level for each column, which is faster than building a key from their values. */
type Level<Row> = Map<unknown, Level<Row> | Entry<Row>>;

interface Index<Row> {
  readonly columns: readonly (keyof Row)[];
  readonly root: Level<Row>;
  size: number;
}

export type Load = <Row extends object>(
  table: Table<Row>,
  match: Partial<Row>,
) => Promise<readonly Row[]>;

/** The rows of one table that the writer has looked up or written. A write updates every look-up. */
export class TableCache<Row extends object> {
  private readonly slots = new Map<RowKey, Slot<Row>>();
  private readonly indexes: Index<Row>[] = [];
  private readonly unsent = new Set<Slot<Row>>();

  constructor(private readonly table: Table<Row>) {}

  /** The number of rows and look-ups that it holds. */
  get size(): number {
    return this.indexes.reduce((sum, { size }) => sum + size, this.slots.size);
  }

  /** In the order in which they were first put, which is the order that constraints expect. */
  get unsentRows(): Row[] {
    return Array.from(this.unsent, ({ row }) => row);
  }

  markSent(): void {
    this.unsent.clear();
    if (this.indexes.length === 0) this.slots.clear();
  }

  put(row: Row): void {
    const id = keyOf<Row>(this.table.primaryKey, row);
    const known = this.slots.get(id);
    const slot = known ?? { row };
    for (const index of this.indexes) {
      if (known && isEqualIn(index.columns, known.row, row)) continue;
      if (known) removeFrom(entryOf(index, known.row).slots, slot);
      addTo(entryOf(index, row), slot);
    }
    slot.row = row;
    if (!known) this.slots.set(id, slot);
    this.unsent.add(slot);
  }

  all(match: Partial<Row>, load: Load): Promise<Row[]> {
    return this.read(match, load, rowsOf);
  }

  first(match: Partial<Row>, load: Load): Promise<Row | undefined> {
    return this.read(match, load, firstRowOf);
  }

  /** Calls `load` only once for each match. */
  private read<Result>(
    match: Partial<Row>,
    load: Load,
    pick: (entry: Entry<Row>) => Result,
  ): Promise<Result> {
    const index = this.indexFor(match);
    const entry = entryOf(index, match);
    entry.loaded ||= this.fill(entry, index, match, load);
    return entry.loaded === true ? Promise.resolve(pick(entry)) : entry.loaded.then(pick);
  }

  private fill(
    entry: Entry<Row>,
    { columns }: Index<Row>,
    match: Partial<Row>,
    load: Load,
  ): Promise<Entry<Row>> {
    const addStored = (stored: readonly Row[]): Entry<Row> => {
      const written = entry.slots.length > 0 ? new Set(entry.slots) : undefined;
      for (const row of stored) {
        const id = keyOf<Row>(this.table.primaryKey, row);
        let slot = this.slots.get(id);
        if (!slot) this.slots.set(id, (slot = { row }));
        if (!written?.has(slot) && isEqualIn(columns, slot.row, match)) addTo(entry, slot);
      }
      entry.loaded = true;
      return entry;
    };
    return load(this.table, match).then(addStored, (error: unknown) => {
      entry.loaded = false;
      throw error;
    });
  }

  private indexFor(match: Partial<Row>): Index<Row> {
    for (const index of this.indexes) if (hasColumns(match, index.columns)) return index;
    const columns = columnsOf(match);
    const index: Index<Row> = { columns, root: new Map(), size: 0 };
    for (const slot of this.unsent) addTo(entryOf(index, slot.row), slot);
    this.indexes.push(index);
    return index;
  }
}

const rowsOf = <Row>({ slots }: Entry<Row>): Row[] => slots.map(({ row }) => row);

const firstRowOf = <Row>({ slots }: Entry<Row>): Row | undefined => slots[0]?.row;

/** Most entries have one row, and a first `push` would reserve room for seventeen. */
function addTo<Row>(entry: Entry<Row>, slot: Slot<Row>): void {
  if (entry.slots.length === 0) entry.slots = [slot];
  else entry.slots.push(slot);
}

function hasColumns<Row>(match: Partial<Row>, columns: readonly (keyof Row)[]): boolean {
  let count = 0;
  for (const column in match) {
    if (!columns.includes(column)) return false;
    count++;
  }
  return count === columns.length;
}

const isEqualIn = <Row>(columns: readonly (keyof Row)[], a: Row, b: Partial<Row>): boolean =>
  columns.every((column) => (a[column] ?? null) === (b[column] ?? null));

function entryOf<Row>(index: Index<Row>, values: Partial<Row>): Entry<Row> {
  const { columns } = index;
  let level = index.root;
  for (let depth = 0; ; depth++) {
    const value = values[columns[depth] as keyof Row] ?? null;
    const isLast = depth >= columns.length - 1;
    let next = level.get(value);
    if (!next) {
      level.set(value, (next = isLast ? { slots: [], loaded: false } : new Map()));
      if (isLast) index.size++;
    }
    if (isLast) return next as Entry<Row>;
    level = next as Level<Row>;
  }
}

function removeFrom<Item>(items: Item[], item: Item): void {
  const position = items.indexOf(item);
  if (position >= 0) items.splice(position, 1);
}
