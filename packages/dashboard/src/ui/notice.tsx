import type { ReactNode } from 'react';
import { Glyph, type Shape } from '../status/glyph.tsx';
import type { Tone } from '../status/looks.ts';

interface Props {
  readonly tone: Tone;
  readonly shape?: Shape;
  readonly role?: 'alert';
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

export function Notice({ tone, shape = 'bang', role, action, children }: Props): ReactNode {
  return (
    <div className={`notice ${tone}`} role={role}>
      <Glyph shape={shape} />
      <p>{children}</p>
      {action}
    </div>
  );
}
