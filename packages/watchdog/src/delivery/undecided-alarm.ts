import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Ledger } from '@runledger/sdk';
import type { Clock } from '../clock.ts';
import { BreachWaitingDocument } from '../generated/graphql.ts';
import type { Log } from '../log.ts';
import type { AlarmSender } from './alarm-sender.ts';

const CHECK_INTERVAL_MS = 5000;

/**
 * Notifies the channels when a breach of any job has waited a minute for its decision, and again
 * when none is waiting. The messages name no job, because this watchdog's key may not cover it.
 *
 * It takes two checks in a row to raise the alarm. After an outage, or when a past window is added,
 * a breach is old from the start, and the watchdog that covers it needs a moment to decide it.
 */
export class UndecidedAlarm {
  private checkedAt: number;
  private wasWaiting = false;
  private activeAlarmId: string | undefined;

  constructor(
    private readonly sender: Pick<AlarmSender, 'send'>,
    private readonly context: { readonly clock: Clock; readonly log: Log },
  ) {
    this.checkedAt = context.clock.monotonic();
  }

  get isRaised(): boolean {
    return this.activeAlarmId !== undefined;
  }

  /** Asks the ledger whether a breach is waiting, unless it was asked recently. */
  async check(request: Ledger['request']): Promise<void> {
    const { clock } = this.context;
    if (clock.monotonic() - this.checkedAt < CHECK_INTERVAL_MS) return;
    const { breachWaiting } = (await request(BreachWaitingDocument, {})).status;
    this.checkedAt = clock.monotonic();

    if (!breachWaiting) this.resolve();
    else if (this.wasWaiting) this.raise();
    this.wasWaiting = breachWaiting;
  }

  onPassFailed(): void {
    this.wasWaiting = false;
  }

  private raise(): void {
    if (this.activeAlarmId !== undefined) return;
    this.activeAlarmId = randomUUID();
    this.context.log.error({}, 'a breach has waited over a minute for its decision');
    this.sender.send({
      kind: 'undecided',
      alarmId: this.activeAlarmId,
      type: 'ledger.undecided',
      phase: 'firing',
      severity: 'critical',
      title: 'A missed run has waited over a minute for a decision',
      lines: [
        `The watchdog on ${hostname()} reaches the ledger, but no watchdog has decided that run. ` +
          'Until one does, the miss is not announced and no cohort is held for it.',
        'To see which job it is, run "runledger status" with a key that covers every job. Then ' +
          "check that a running watchdog's key covers that job.",
      ],
      data: {},
    });
  }

  private resolve(): void {
    if (this.activeAlarmId === undefined) return;
    this.context.log.info({}, 'no breach is waiting any more');
    this.sender.send({
      kind: 'undecided',
      alarmId: this.activeAlarmId,
      type: 'ledger.caught_up',
      phase: 'resolved',
      severity: 'info',
      title: 'No missed run is waiting for a decision any more',
      lines: [`The watchdog on ${hostname()} finds none that has waited over a minute.`],
      data: {},
    });
    this.activeAlarmId = undefined;
  }
}
