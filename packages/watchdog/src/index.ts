export {
  type Channel,
  DeliveryError,
  type Message,
  type MessageType,
  type Route,
  type RoutedChannel,
} from './channels/channel.ts';
export type { DeadmanOptions } from './deadman.ts';
export { type DueRun, evaluate, type Verdict } from './evaluate.ts';
export type { Clock, Log } from './surroundings.ts';
export { watch, type WatchOptions } from './watch.ts';
