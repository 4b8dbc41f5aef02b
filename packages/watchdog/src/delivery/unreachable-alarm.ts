import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Clock } from '../clock.ts';
import type { AlarmSender } from './alarm-sender.ts';
import { formatRoundedDuration } from './format.ts';

const RAISE_AFTER_MS = 10_000;

/** Notifies the channels when the ledger is unreachable, and again when it recovers. */
export class UnreachableAlarm {
  private failingSince: number | undefined;
  private activeAlarmId: string | undefined;

  constructor(
    private readonly sender: Pick<AlarmSender, 'send'>,
    private readonly clock: Clock,
  ) {}

  /** Takes over an alarm that an earlier watchdog on this host raised, in order to resolve it. */
  inherit(raisedMsAgo: number): void {
    this.failingSince = this.clock.monotonic() - raisedMsAgo;
    this.activeAlarmId = randomUUID();
  }

  onPassFailed(startedAt: number, cause: string): void {
    this.failingSince ??= startedAt;
    const duration = this.unreachableForMs();
    if (duration < RAISE_AFTER_MS) return;
    this.raise([
      `The watchdog on ${hostname()} has not got through for ${formatRoundedDuration(duration)}, and decides nothing meanwhile.`,
      cause,
    ]);
  }

  onServerExited(): void {
    this.raise([
      `The ledger's process on ${hostname()} ended without a clean stop, and its watchdog is stopping too.`,
      'It records no reports and detects no missed runs until it is started again.',
    ]);
  }

  onPassSucceeded(): void {
    if (this.activeAlarmId !== undefined) {
      const unreachableForMs = this.unreachableForMs();
      this.sender.send({
        kind: 'unreachable',
        alarmId: this.activeAlarmId,
        type: 'ledger.recovered',
        phase: 'resolved',
        severity: 'info',
        title: 'The ledger is back',
        lines: [
          `The watchdog on ${hostname()} got through again after ${formatRoundedDuration(unreachableForMs)}.`,
        ],
        data: { unreachableForMs },
      });
    }
    this.activeAlarmId = undefined;
    this.failingSince = undefined;
  }

  private raise(lines: string[]): void {
    if (this.activeAlarmId !== undefined) return;
    this.activeAlarmId = randomUUID();
    this.sender.send({
      kind: 'unreachable',
      alarmId: this.activeAlarmId,
      type: 'ledger.unreachable',
      phase: 'firing',
      severity: 'critical',
      title: 'The ledger cannot be reached',
      lines,
      data: { unreachableForMs: this.unreachableForMs() },
    });
  }

  private unreachableForMs(): number {
    const now = this.clock.monotonic();
    return Math.round(now - (this.failingSince ?? now));
  }
}
