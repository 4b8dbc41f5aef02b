import { type Logger, pino } from 'pino';

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** One JSON object a line, on standard output. */
export function createLogger(name: string): Logger {
  const level = process.env.RUNLEDGER_LOG_LEVEL?.trim().toLowerCase() ?? '';
  if (level && !LEVELS.includes(level)) {
    throw new Error(`RUNLEDGER_LOG_LEVEL must be one of ${LEVELS.join(', ')}.`);
  }
  return pino({
    name,
    level: level || 'info',
    base: { pid: process.pid },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
  });
}
