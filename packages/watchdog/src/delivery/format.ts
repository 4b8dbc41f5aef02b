import { formatDuration } from '@runledger/duration';

export const formatCount = (amount: number, noun?: string): string =>
  [amount.toLocaleString('en'), noun && `${noun}${amount === 1 ? '' : 's'}`]
    .filter(Boolean)
    .join(' ');

export const formatRoundedDuration = (milliseconds: number): string =>
  formatDuration(Math.round(Math.max(0, milliseconds) / 1000) * 1000);
