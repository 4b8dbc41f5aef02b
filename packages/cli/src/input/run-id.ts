import { time } from './time.ts';

/** The window of a run id may be written as any other time. The ledger judges the rest. */
export const runId = (text: string): string =>
  text.replace(/(?<=^[^/]+\/[^/]+\/)[^/]+$/, (window) => time(window).toISOString());
