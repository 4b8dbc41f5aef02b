import type {
  Action,
  AffectedStatus,
  DeliveryState,
  Health,
  RunState,
  Signal,
} from '../generated/graphql.ts';
import type { Shape } from './glyph.tsx';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'quiet';

/** How a status is shown. No two statuses of one kind differ by tone alone. */
export interface Look {
  readonly label: string;
  readonly shape: Shape;
  readonly tone: Tone;
}

const look = (label: string, shape: Shape, tone: Tone): Look => ({ label, shape, tone });

export const HEALTH: Record<Health, Look> = {
  ON_TIME: look('On time', 'check', 'good'),
  LATE: look('Late', 'clock', 'warn'),
  OVERDUE: look('Overdue', 'cross', 'bad'),
  PENDING: look('Pending', 'ring', 'quiet'),
  EXCUSED: look('Excused', 'dash', 'quiet'),
};

export const STATE: Record<RunState, Look> = {
  SCHEDULED: look('Not started', 'ring', 'quiet'),
  RUNNING: look('Running', 'play', 'info'),
  SUCCEEDED: look('Succeeded', 'check', 'good'),
  FAILED: look('Failed', 'bang', 'bad'),
  UNCERTAIN: look('Uncertain', 'question', 'warn'),
  SKIPPED: look('Skipped', 'dash', 'quiet'),
};

export const SIGNAL: Record<Signal, Look> = {
  ADVANCE: look('Advance', 'arrow', 'good'),
  WAIT: look('Wait', 'clock', 'quiet'),
  FREEZE: look('Frozen', 'flake', 'info'),
  ROLLBACK: look('Rolled back', 'undo', 'bad'),
};

export const ACTION: Record<Action, Look> = {
  ALERT: look('Alert', 'bang', 'warn'),
  FREEZE: look('Freeze', 'flake', 'info'),
  ROLLBACK: look('Rollback', 'undo', 'bad'),
};

export const AFFECTED: Record<AffectedStatus, Look> = {
  FAILING: look('Failing', 'cross', 'bad'),
  RECOVERED: look('Recovered', 'check', 'good'),
  REMOVED: look('Removed', 'dash', 'quiet'),
};

export const DELIVERY: Record<DeliveryState, Look> = {
  PENDING: look('Waiting', 'clock', 'warn'),
  SENT: look('Sent', 'check', 'good'),
  FAILED: look('Given up', 'cross', 'bad'),
};

export const PARTLY_EXCUSED = look('Partly excused', 'plusMinus', 'quiet');
export const PAUSED = look('Paused', 'pause', 'quiet');
export const SHADOW = look('Shadow mode', 'eye', 'quiet');
export const OUTAGE = look('Ledger outage', 'bolt', 'info');

export const lookOfIncident = ({ resolvedAt }: { resolvedAt: string | null }): Look =>
  resolvedAt ? look('Resolved', 'check', 'good') : look('Open', 'bang', 'bad');

/** Its health, unless that is still open and its state says more. */
export const lookOfRun = ({ health, state }: { health: Health; state: RunState }): Look =>
  health === 'PENDING' && state !== 'SCHEDULED' ? STATE[state] : HEALTH[health];
