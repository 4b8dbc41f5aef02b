import type { ReactNode } from 'react';
import { Glyph } from './glyph.tsx';
import type { Look } from './looks.ts';

export function Badge({ look }: { look: Look }): ReactNode {
  return (
    <span className={`badge ${look.tone}`}>
      <Glyph shape={look.shape} />
      {look.label}
    </span>
  );
}
