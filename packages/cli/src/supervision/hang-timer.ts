/** Loading the program can be slow on a busy machine. */
const START_UP_SECONDS = 60;
/** A watchdog waits at most ten seconds for a response before it sends its next request. */
const SILENCE_SECONDS = 15;

export interface HangTimer {
  readonly reset: () => void;
  readonly cancel: () => void;
}

/**
 * Calls `onHang` once if the timer is not reset in time. It counts ticks and does not read a clock,
 * so the time for which this process was itself suspended or blocked does not count.
 */
export function startHangTimer(onHang: () => void): HangTimer {
  let secondsLeft = START_UP_SECONDS;
  const cancel = (): void => clearInterval(ticker);
  const ticker = setInterval(() => {
    if (--secondsLeft > 0) return;
    cancel();
    onHang();
  }, 1000);
  return { reset: () => void (secondsLeft = SILENCE_SECONDS), cancel };
}
