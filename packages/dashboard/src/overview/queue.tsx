import type { ReactNode } from 'react';
import type { PagingFragment } from '../generated/graphql.ts';
import { useParam } from '../state/use-param.ts';
import { Badge } from '../status/badge.tsx';
import type { Look } from '../status/looks.ts';
import { Tile } from '../status/tile.tsx';
import { Card } from '../ui/card.tsx';
import { Pager } from '../ui/pager.tsx';

interface Props<Node> {
  readonly title: string;
  readonly param: string;
  readonly list: { pageInfo: PagingFragment; edges: readonly { cursor: string; node: Node }[] };
  readonly children: (node: Node, cursor: string) => ReactNode;
}

/** One kind of trouble. With nothing in it, it shrinks to its heading. */
export function Queue<Node>({ title, param, list, children }: Props<Node>): ReactNode {
  const { edges, pageInfo } = list;
  const paged = useParam(param) !== '';
  const clear = edges.length === 0 && !paged;
  return (
    <Card
      title={title}
      note={!clear && !paged && `${edges.length}${pageInfo.hasNextPage ? '+' : ''}`}
      tools={
        clear ? (
          <Badge look={{ label: 'None', shape: 'check', tone: 'good' }} />
        ) : (
          <Pager param={param} page={pageInfo} />
        )
      }
    >
      {edges.length > 0 && (
        <ul className="items">{edges.map(({ node, cursor }) => children(node, cursor))}</ul>
      )}
    </Card>
  );
}

interface ItemProps {
  readonly look: Look;
  readonly name: ReactNode;
  readonly action: ReactNode;
  readonly children: ReactNode;
}

export function Item({ look, name, action, children }: ItemProps): ReactNode {
  return (
    <li>
      <Tile look={look} />
      <div>
        <div className="name">{name}</div>
        <p className="detail">
          <span className={`toned ${look.tone}`}>{look.label}</span> · {children}
        </p>
      </div>
      {action}
    </li>
  );
}
