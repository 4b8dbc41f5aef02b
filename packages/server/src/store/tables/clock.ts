import type { CorrectionRecord } from '../../domain/clock/correction.ts';
import type { ClockJump } from '../../domain/clock/jump.ts';
import { flag, number, table } from './table.ts';

export const clockJumps = table<ClockJump>('clock_jumps', ['startedAt'], {
  startedAt: number,
  endedAt: number,
  afterEvent: number,
  sudden: flag,
});

export const clockCorrections = table<CorrectionRecord>('clock_corrections', ['seq'], {
  seq: number,
  afterEvent: number,
  at: number,
  inProgress: flag,
});
