import type {
  GuardedOptions,
  GuardedRunHandle,
  ReportOptions,
  RunHandle,
} from '../report/options.ts';
import type { LedgerOptions } from '../transport/connect.ts';

type SchedulersOwn = 'cron' | 'every' | 'offset' | 'timezone' | 'scheduler' | 'window';

/** The options of `report` and of `createLedger`, less what the scheduler knows better. */
export interface AdapterOptions extends Omit<ReportOptions, SchedulersOwn>, LedgerOptions {}

/** Guarded work always knows its run. */
export type HandleFor<Options> = Options extends GuardedOptions ? GuardedRunHandle : RunHandle;
