import { type Table, valueOf } from '../tables/table.ts';

/** The names that the table `names` is known to hold, and those that pending rows need it to. */
export class NameCache {
  private readonly stored = new Set<string>();
  private readonly unsent = new Set<string>();

  get size(): number {
    return this.stored.size;
  }

  /** Sorted, so that two servers that add the same names cannot deadlock. */
  get unsentNames(): string[] {
    return [...this.unsent].sort();
  }

  addFrom<Row extends object>({ nameFields }: Table<Row>, row: Row): void {
    for (const field of nameFields) {
      const name = valueOf(field, row) as string | null;
      if (name !== null && !this.stored.has(name)) this.unsent.add(name);
    }
  }

  markSent(): void {
    for (const name of this.unsent) this.stored.add(name);
    this.unsent.clear();
  }

  clear(): void {
    this.stored.clear();
    this.unsent.clear();
  }
}
