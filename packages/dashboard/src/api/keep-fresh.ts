import { changes, refreshes } from './live.ts';

/**
 * - `live`: after events, and on a timer, since windows open and deadlines pass without one.
 * - `slow`: on a long timer, for what scans many runs.
 * - `once`: for what cannot change under the same variables.
 */
export type Pace = 'live' | 'slow' | 'once';

const TIMER: Record<Pace, number> = { live: 5000, slow: 120_000, once: Infinity };
const SHORTEST_GAP = 1000;
const RETRY = 5000;
/** A query rests this many times as long as it took, so a slow ledger is asked less often. */
const REST = 4;

/**
 * Calls `load`, which resolves to whether it succeeded, now and then again at a pace. There is one
 * call at a time, and none while the tab is hidden.
 */
export function keepFresh(load: () => Promise<boolean>, pace: Pace, signal: AbortSignal): void {
  let timer: number | undefined;
  let loading = false;
  let restedAt = 0;
  let dueAt = 0;

  function schedule(): void {
    clearTimeout(timer);
    if (loading || signal.aborted || dueAt === Infinity || document.hidden) return;
    timer = setTimeout(() => void run(), Math.max(dueAt, restedAt) - performance.now());
  }

  async function run(): Promise<void> {
    const startedAt = performance.now();
    loading = true;
    dueAt = restedAt = Infinity;
    const succeeded = await load();
    const now = performance.now();
    loading = false;
    // Either may have been brought forward while the answer was on its way.
    restedAt = Math.min(restedAt, now + Math.max(SHORTEST_GAP, REST * (now - startedAt)));
    dueAt = Math.min(dueAt, now + (succeeded ? TIMER[pace] : RETRY));
    schedule();
  }

  const subscriptions = [
    changes.subscribe(() => {
      if (pace !== 'live') return;
      dueAt = 0;
      schedule();
    }),
    refreshes.subscribe(() => {
      dueAt = restedAt = 0;
      schedule();
    }),
  ];
  document.addEventListener('visibilitychange', schedule, { signal });
  signal.addEventListener('abort', () => {
    clearTimeout(timer);
    for (const unsubscribe of subscriptions) unsubscribe();
  });
  void run();
}
