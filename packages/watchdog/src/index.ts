export { type DueRun, evaluate, type Verdict } from './evaluate.ts';
export type { Clock, Log } from './surroundings.ts';
export { watch, type WatchOptions } from './watch.ts';
