import type { ReactNode } from 'react';
import { signedIn } from '../api/session.ts';
import { createStore } from '../state/store.ts';

export interface Prompt {
  readonly verb: string;
  readonly subject: string;
  /** What will follow, in a sentence or two. */
  readonly effect: string;
  readonly harsh?: boolean;
  /** What is asked besides the reason. */
  readonly fields?: ReactNode;
  readonly act: (reason: string, form: FormData) => Promise<unknown>;
}

/** Kept apart from its button, so that a live update cannot take away a half-written reason. */
export const prompt = createStore<Prompt | null>(null);

// Whoever signs in next must not find another's dialog open.
signedIn.subscribe(() => prompt.set(null));
