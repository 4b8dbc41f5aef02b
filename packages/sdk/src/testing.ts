export { fastForward } from './mock/fast-forward.ts';
export { mockLedger, type MockLedger, type MockOptions } from './mock/mock-ledger.ts';
export type { Report } from './mock/mock-run.ts';
export type { Resolution, Scenario } from './mock/mock-state.ts';
export type { Target } from './mock/target.ts';
