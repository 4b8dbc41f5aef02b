import type { World } from '../world/world.ts';

/** Injects one kind of fault for about the given time. */
export type Fault = (durationMs: number) => void;

/** Returns a function that makes a fault count and trace itself. A fault may return a detail. */
export const counterFor =
  (world: World) =>
  (name: string, fault: (durationMs: number) => unknown): Fault =>
  (durationMs) => {
    const detail = fault(durationMs);
    world.recordFault(name, `${typeof detail === 'string' ? detail : ''} (${durationMs} ms)`);
  };
