export const MAX_REPORT_WAIT_MS = 15_000;

/**
 * How long after its deadline the decision for a started run waits for an outcome that may be in
 * flight. Lateness is still judged by the deadline itself.
 */
export const reportWaitFor = (grace: number): number =>
  Math.min(MAX_REPORT_WAIT_MS, Math.floor(grace / 4));
