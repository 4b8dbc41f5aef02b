import { formatDuration } from '@runledger/duration';
import { TOLERANCE_MS } from '../clock/jump.ts';

/** The message for when the ledger's clock has stepped back. Undefined if the step is small. */
export const describeStandstill = (behindByMs: number): string | undefined =>
  behindByMs > TOLERANCE_MS
    ? `The ledger's clock is ${formatDuration(behindByMs - (behindByMs % 1000))} behind its last ` +
      'write, so no miss is detected. If the clock is wrong, set it right. If it was ahead and is ' +
      'right now, the ledger returns to it within a minute. If that does not happen, wait for the ' +
      'clock to catch up, or restore a backup from before it went wrong.'
    : undefined;
