import type { ReactNode } from 'react';
import type { Role } from '../generated/graphql.ts';
import { useMay } from '../shell/viewer.ts';
import { type Prompt, prompt } from './prompt.ts';

interface Props extends Prompt {
  readonly needs?: Role;
}

/** A button that asks for a reason and then acts. A role that may not act sees nothing. */
export function Action({ needs = 'ADMIN', ...asked }: Props): ReactNode {
  if (!useMay(needs)) return null;
  return (
    <button aria-label={`${asked.verb} ${asked.subject}`} onClick={() => prompt.set(asked)}>
      {asked.verb}
    </button>
  );
}
