import { warnOnce } from '../definition/warn-once.ts';
import type { ReportCall } from './report-call.ts';

/** Call this before sending anything. Otherwise the mistake would show only after a rollback. */
export function requireValidFallback({ fallback }: { fallback?: unknown }): void {
  if (fallback != null && typeof fallback !== 'function') {
    throw new TypeError('`fallback` must be a function, as in { fallback: () => doOldWork() }.');
  }
}

/** Warns of what keeps a call's fallback from working as its options suggest. */
export function checkFallback(call: ReportCall, experiment: string | null): void {
  const { job, fallback, once } = call.options;
  if (!fallback) return;
  const warn = (message: string): void => warnOnce(call.connection.warn, `${job}: ${message}`);
  if (once === false) warn('`once: false` is ignored, because a call with `fallback` is guarded.');
  if (experiment === null) {
    warn('The fallback can never run, because the job is in no experiment to roll back.');
  }
}
