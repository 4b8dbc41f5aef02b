import type { ReactNode } from 'react';
import type { PagingFragment } from '../generated/graphql.ts';
import { useParam } from '../state/use-param.ts';
import type { Appearance } from '../status/appearance.ts';
import { Badge } from '../status/badge.tsx';
import { Tile } from '../status/tile.tsx';
import { Card } from '../ui/card.tsx';
import { Pager } from '../ui/pager.tsx';

interface Props<Node> {
  readonly title: string;
  readonly param: string;
  readonly list: { pageInfo: PagingFragment; edges: readonly { cursor: string; node: Node }[] };
  readonly children: (node: Node, cursor: string) => ReactNode;
}

/** A card that lists one kind of problem. When the list is empty, only the heading is shown. */
export function AttentionList<Node>({ title, param, list, children }: Props<Node>): ReactNode {
  const { edges, pageInfo } = list;
  const isLaterPage = useParam(param) !== '';
  const isEmpty = edges.length === 0 && !isLaterPage;
  return (
    <Card
      title={title}
      note={!isEmpty && !isLaterPage && `${edges.length}${pageInfo.hasNextPage ? '+' : ''}`}
      tools={
        isEmpty ? (
          <Badge appearance={{ label: 'None', shape: 'check', tone: 'good' }} />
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
  readonly appearance: Appearance;
  readonly name: ReactNode;
  readonly action: ReactNode;
  /** Lines below the description, which are never cut short. */
  readonly extra?: ReactNode;
  readonly children: ReactNode;
}

export function AttentionItem({ appearance, name, action, extra, children }: ItemProps): ReactNode {
  return (
    <li>
      <Tile appearance={appearance} />
      <div>
        <div className="name">{name}</div>
        <p className="detail">
          <span className={`tone-text ${appearance.tone}`}>{appearance.label}</span> · {children}
        </p>
        {extra}
      </div>
      {action}
    </li>
  );
}
