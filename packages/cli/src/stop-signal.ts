import { once } from 'node:events';

/** Aborts on SIGTERM or SIGINT, or when the process that forked this one is gone. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const event of ['SIGTERM', 'SIGINT', 'disconnect']) process.on(event, () => stop.abort());
  // The parent may have gone while this process was still loading, with nobody listening yet.
  if (process.send && !process.connected) stop.abort();
  process.channel?.unref();
  return stop.signal;
}

export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}
