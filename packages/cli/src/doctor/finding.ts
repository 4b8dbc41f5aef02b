export type Finding =
  | { status: 'ok' | 'skipped'; detail: string; remedy?: never }
  | { status: 'failed'; detail: string; remedy: string };

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const skipped = (detail: string): Finding => ({ status: 'skipped', detail });
export const failed = (detail: string, remedy: string): Finding => ({
  status: 'failed',
  detail,
  remedy,
});

/** How long a check waits for one answer, in milliseconds. */
export const PATIENCE = { timeout: 5000 };
