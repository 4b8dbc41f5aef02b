import type { ReactNode } from 'react';
import { Glyph } from './glyph.tsx';
import type { Look } from './looks.ts';

/** A status without its label, which the caller gives in another way. */
export function Tile({ look, title }: { look: Omit<Look, 'label'>; title?: string }): ReactNode {
  return (
    <span className={`tile ${look.tone}`} title={title}>
      <Glyph shape={look.shape} />
    </span>
  );
}
