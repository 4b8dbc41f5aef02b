import { setTimeout } from 'node:timers/promises';
import type { Logger } from 'pino';

export interface Loop {
  readonly name: string;
  /** The pause between the end of one turn and the next, in milliseconds. */
  readonly pause: number;
  readonly turn: () => Promise<void>;
}

/** Turns until aborted. A failure is logged when it begins and when it ends, not on every turn. */
export async function keepTurning(loop: Loop, log: Logger, signal: AbortSignal): Promise<void> {
  for (let failing = false; !signal.aborted;) {
    try {
      await loop.turn();
      if (failing) log.info({ loop: loop.name }, 'loop recovered');
      failing = false;
    } catch (err) {
      if (!failing) log.error({ loop: loop.name, err }, 'loop failing');
      failing = true;
    }
    await setTimeout(loop.pause, undefined, { signal }).catch(() => undefined);
  }
}
