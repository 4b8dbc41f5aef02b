import { createStore } from '../state/store.ts';

/** The cookie cannot be read, so a session is assumed until the ledger refuses it. */
export const signedIn = createStore(true);

export function endSession(): void {
  signedIn.set(false);
}

/** Exchanges a secret for the cookie. Resolves to why it was refused, if it was. */
export async function signIn(secret: { key: string } | { token: string }): Promise<string | null> {
  try {
    const response = await fetch('/session', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(secret),
    });
    if (!response.ok) return ((await response.json()) as { message: string }).message;
  } catch {
    return 'The ledger did not answer.';
  }
  signedIn.set(true);
  return null;
}

/** Resolves to whether the ledger has ended the session. */
export async function signOut(): Promise<boolean> {
  const response = await fetch('/session', { method: 'DELETE' }).catch(() => null);
  if (response?.ok) endSession();
  return response?.ok ?? false;
}

/** Why the one-time link was refused. It matters only to someone who has no session. */
export const linkRefusal = createStore<string | null>(null);

/** Signs in with a one-time link, having first taken its token out of the address and history. */
export async function redeemLink(): Promise<void> {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token === null) return;
  history.replaceState(null, '', location.pathname + location.search);
  linkRefusal.set(await signIn({ token }));
}
