import { z } from 'zod';
import { parsePageSize } from './limits.ts';
import { badInput } from './refusal.ts';

export interface PageRequest {
  readonly first?: number | null;
  readonly after?: string | null;
}

export interface Page<Node> {
  readonly edges: readonly { readonly cursor: string; readonly node: Node }[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
}

/** A position in a list that is ordered by a number, by a name, or by both. */
export interface Position {
  readonly number: number;
  readonly name: string;
}

const CURSOR = z.tuple([z.coerce.number<string>().int(), z.string().regex(/^\P{Cc}*$/u)]);

export const toCursor = ({ number = 0, name = '' }: Partial<Position>): string =>
  Buffer.from(`${number} ${name}`).toString('base64url');

export function fromCursor(cursor: string, field = 'after'): Position {
  const { data } = CURSOR.safeParse(Buffer.from(cursor, 'base64url').toString().split(' '));
  const position = data && { number: data[0], name: data[1] };
  // Base64 decoding skips invalid characters, so a damaged cursor could decode to another position.
  // Encoding the position again detects that.
  if (!position || toCursor(position) !== cursor)
    throw badInput(`${field} is not a valid cursor. Use a cursor that this ledger returned.`);
  return position;
}

/** Reads one page. `read` is asked for one extra node, to find out whether another page follows. */
export async function readPage<Node>(
  { first, after }: PageRequest,
  positionOf: (node: Node) => Partial<Position>,
  read: (limit: number, after: Position | null) => Promise<readonly Node[]>,
): Promise<Page<Node>> {
  const size = parsePageSize(first);
  const nodes = await read(size + 1, after == null ? null : fromCursor(after));
  const edges = nodes.slice(0, size).map((node) => ({ node, cursor: toCursor(positionOf(node)) }));
  return {
    edges,
    pageInfo: { hasNextPage: nodes.length > size, endCursor: edges.at(-1)?.cursor ?? null },
  };
}
