import type { Provider } from '@openfeature/server-sdk';
import { type ProviderOptions, RunledgerProvider } from './flags/provider.ts';
import { systemRuntime } from './runtime.ts';

export { mayAdvance, mayServe } from './flags/flags.ts';
export type { ProviderOptions };

/**
 * An OpenFeature provider of two boolean flags for each cohort: `<experiment>/<cohort>/may-serve`
 * and `<experiment>/<cohort>/may-advance`. It follows the ledger until OpenFeature closes it.
 */
export function createProvider(options: ProviderOptions): Provider {
  return new RunledgerProvider(options, systemRuntime);
}
