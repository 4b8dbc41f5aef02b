import { createLedger, type Ledger } from '@runledger/sdk';
import type { Run, Snapshot } from '../model/books.ts';
import type { History } from '../model/history.ts';
import { anyChange, type JobPlan } from '../scenario.ts';
import type { Network } from '../world/network.ts';
import type { Process } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';
import { accessFor } from './server.ts';

const reason = 'The simulation says so.';

/** A person with the admin key, whose requests may be lost like any other. */
export class Operator {
  readonly process: Process;
  private readonly ledger: Ledger;

  constructor(
    private readonly world: World,
    network: Network,
    private readonly history: History,
    private readonly jobs: readonly JobPlan[],
  ) {
    this.process = world.spawn({ name: 'operator', skew: 0 });
    this.ledger = createLedger({ ...accessFor('ADMIN'), fetch: network.fetchFrom(this.process) });
  }

  async defineJobs() {
    await Promise.all(
      this.jobs.map(({ definition }) => this.mutate('defineJob', 'JobInput', definition, 'name')),
    );
  }

  edit() {
    const { dice } = this.process;
    const job = dice.pick(this.jobs);
    const input = { name: job.name, reason, ...anyChange(dice, job) };
    void (dice.chance(0.7)
      ? this.mutate('defineJob', 'JobInput', input, 'name')
      : this.mutate('applyJobs', 'ApplyJobsInput', { define: [input] }, 'applied'));
  }

  pause() {
    const { dice } = this.process;
    const jobs = dice.pick(this.jobs).name;
    const from = this.world.now + dice.pick([0, 1500]);
    const span = { from: new Date(from), until: new Date(from + dice.between(500, 5000)) };
    void this.mutate('pauseJobs', 'PauseInput', { jobs, reason, ...span }, 'id');
    if (dice.chance(0.5)) return;
    const end = `mutation { endPauses(jobs: "${jobs}", reason: "${reason}") { id } }`;
    this.process.after(dice.between(100, 3000), () => void this.ask(end));
  }

  steer(
    order: 'rollBackCohort' | 'freezeCohort' | 'resumeCohort',
    experiment: string,
    cohort: string,
  ) {
    if (order === 'rollBackCohort') this.world.emit('orderedRollback', experiment, cohort);
    void this.ask(
      `mutation ($experiment: String!, $cohort: String!, $reason: String!) {
        ${order}(experiment: $experiment, cohort: $cohort, reason: $reason) { signal } }`,
      { experiment, cohort, reason },
    );
  }

  /** As a script would that reports only bad news: an ending, under a key that started nothing. */
  reportStray({ runs }: Snapshot) {
    const { dice } = this.process;
    const open = runs.filter(({ state }) => state === 'RUNNING' || state === 'UNCERTAIN');
    if (runs.length === 0) return;
    const { job, cohort, window } = dice.pick(open.length > 0 ? open : runs);
    const input = {
      run: { job, cohort, window: new Date(window) },
      attemptKey: dice.uuid(),
      errorCode: 'STRAY',
    };
    const [name, field] = dice.pick([
      ['FailRun', 'failRun'],
      ['TimeOutRun', 'timeOutRun'],
    ]);
    void this.ask(
      `mutation ${name}($input: ${name}Input!) { run: ${field}(input: $input) { id } }`,
      { input },
    );
  }

  /** Resumes cohorts, and settles uncertain runs by looking in the team's own store. */
  tidyUp({ runs, attempts }: Snapshot, share = 1) {
    const { dice } = this.process;
    for (const { experiment, cohort, endedAt } of this.history.holds)
      if (endedAt === null && dice.chance(share)) this.steer('resumeCohort', experiment, cohort);

    for (const { id, state } of runs) {
      if (state !== 'UNCERTAIN' || !dice.chance(share)) continue;
      this.world.emit('looked', id);
      const attempt = attempts.filter(({ runId }) => runId === id).length;
      const input = { id, attempt, reason, committed: this.history.committed.has(id) };
      void this.mutate('resolveRun', 'ResolveRunInput', input, 'id');
    }
  }

  /** A guarded start of work that is long done. */
  startAgain({ job, cohort, window }: Run) {
    const input = {
      run: { job, cohort, window: new Date(window) },
      attemptKey: this.process.dice.uuid(),
    };
    return this.ask(
      'mutation StartRun($input: StartRunInput!) { startRun(input: $input) { status run { id } } }',
      { input },
    );
  }

  async signalOf(experiment: string) {
    return (await this.ledger.gate(experiment)).signal;
  }

  private mutate(field: string, type: string, input: object, selection: string) {
    return this.ask(`mutation ($input: ${type}!) { ${field}(input: $input) { ${selection} } }`, {
      input,
    });
  }

  /** What a person does about a refusal or a time-out is another fault's business. */
  private ask(document: string, variables: Record<string, unknown> = {}) {
    return this.ledger.request(document, variables).catch(() => undefined);
  }
}
