import { Call } from '../report/call.ts';
import type { RunHandle, Work } from '../report/options.ts';
import { runCall } from '../report/report.ts';
import { systemRuntime } from '../runtime.ts';
import { connect } from '../transport/connect.ts';
import type { Definition } from './define-early.ts';
import type { AdapterOptions, HandleFor } from './options.ts';

/**
 * Reports one firing of an in-process scheduler, and resolves to the work's value if it ran.
 *
 * A firing by hand has no `instant`. Like any call of `report` it then counts for the newest open
 * window, or, where there is no schedule to open one, for a window of its own.
 */
export async function reportTick<Options extends AdapterOptions, T>(
  options: Options,
  { input }: Definition,
  instant: Date | undefined,
  work: Work<T, HandleFor<Options>>,
): Promise<T | undefined> {
  const window = instant ?? (input.schedule ? undefined : new Date());
  const call = new Call(connect(options, systemRuntime), { ...options, window }, input);
  const result = await runCall(call, (run: RunHandle) => work(run as HandleFor<Options>));
  return result.status === 'completed' ? result.value : undefined;
}
