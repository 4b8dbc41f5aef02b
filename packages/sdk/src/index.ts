import { bindApi, type Api } from './bind-api.ts';
import { systemRuntime } from './runtime.ts';
import { connect, type LedgerOptions } from './transport/connect.ts';

export * from './errors.ts';
export type { LedgerOptions } from './transport/connect.ts';
export type { RequestOptions } from './transport/request.ts';
export type Ledger = Api;

export function createLedger(options: LedgerOptions = {}): Ledger {
  return bindApi(connect(options, systemRuntime));
}
