// The application's two nightly jobs, and the listener that serves a night that has failed.
import type { FallbackOptions, GuardedRunHandle, Ledger, Work } from '@runledger/sdk';
import type { Tenancies } from './tenancies.ts';

export const SNAPSHOT_JOB = 'tenancy-snapshot';
export const REMINDER_JOB = 'rent-reminder';

/** One deployed version of the code that words and queues a cohort's reminders. */
export interface Release {
  readonly revision: string;
  readonly remind: Work<void, GuardedRunHandle>;
}

export class Worker {
  private readonly ledger: Ledger;
  private readonly tenancies: Tenancies;
  release: Release;

  constructor(ledger: Ledger, tenancies: Tenancies, release: Release) {
    this.ledger = ledger;
    this.tenancies = tenancies;
    this.release = release;
  }

  async takeSnapshot(window: string): Promise<void> {
    await this.ledger.report({ job: SNAPSHOT_JOB, window, once: true }, (run) =>
      run.count(this.tenancies.takeSnapshot(run.window)),
    );
  }

  /** Every cohort gets the same window, code and data, so their results are comparable. */
  async sendReminders(window: string): Promise<void> {
    await this.ledger.reportCohorts(this.optionsFor(window), this.release.remind);
  }

  /** A rollback comes after its night's deadline, so only this call still serves that night. */
  async serveFailedNights(after: string): Promise<void> {
    for await (const { run, halted } of this.ledger.overdueRuns({ job: REMINDER_JOB, after })) {
      if (!halted) continue;
      const options = { ...this.optionsFor(run.window), cohort: run.cohort };
      await this.ledger.report(options, this.release.remind).catch(console.error);
    }
  }

  private optionsFor(window: string): FallbackOptions<void> {
    return {
      job: REMINDER_JOB,
      window,
      revision: this.release.revision,
      snapshot: `tenancies-${window}`,
      fallback: (run) => run.count(this.tenancies.queueReminders(run, 'control')),
      verify: ({ id }) => this.tenancies.findCommit(id),
    };
  }
}
