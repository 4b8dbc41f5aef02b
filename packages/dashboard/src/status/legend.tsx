import type { ReactNode } from 'react';
import type { Look } from './looks.ts';
import { Tile } from './tile.tsx';

export function Legend({ looks }: { looks: readonly Look[] }): ReactNode {
  return (
    <ul className="legend" aria-label="Legend">
      {looks.map((look) => (
        <li key={look.label}>
          <Tile look={look} />
          {look.label}
        </li>
      ))}
    </ul>
  );
}
