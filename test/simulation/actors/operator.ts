import { createLedger, type Ledger } from '@runledger/sdk';
import type { Incident, Run, Snapshot } from '../model/database-reader.ts';
import { clearsItself, type History } from '../model/history.ts';
import type { Reality } from '../model/reality/reality.ts';
import { randomChange, type JobPlan } from '../scenario.ts';
import type { Network } from '../world/network.ts';
import type { Process } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';
import { connectionOptions } from './server.ts';

const reason = 'The simulation says so.';
const GATE_INTERVAL_MS = 1100;

/** A person with the admin key, whose requests may be lost like any other. */
export class Operator {
  readonly process: Process;
  private readonly ledger: Ledger;
  private isReadingGates = true;

  constructor(
    private readonly world: World,
    network: Network,
    private readonly history: History,
    private readonly reality: Reality,
    private readonly jobs: readonly JobPlan[],
  ) {
    this.process = world.spawn({ name: 'operator', clockSkew: 0 });
    this.ledger = createLedger({
      ...connectionOptions('ADMIN'),
      fetch: network.fetchFrom(this.process),
    });
  }

  /** A job whose workers define it is defined inline here too, so that they may change it. */
  async defineJobs() {
    for (const { definition, deploy } of this.jobs)
      await this.request(
        'mutation ($input: JobInput!, $inline: Boolean) { defineJob(input: $input, inline: $inline) { name } }',
        { input: definition, inline: deploy === 'cohorts' },
      );
  }

  async createPingKey() {
    const reply: any = await this.mutate(
      'createApiKey',
      'ApiKeyInput',
      { name: 'cron', role: 'PING' },
      'secret',
    );
    return reply.createApiKey.secret as string;
  }

  async setRevision({ name }: JobPlan, revision: string) {
    while (!(await this.mutate('defineJob', 'JobInput', { name, revision, reason }, 'name')))
      await this.process.sleep(1000);
  }

  /** Reads every cohort's gate, as a rollout does. The model judges the replies. */
  async readGatesRegularly() {
    const experiments = this.jobs.flatMap(({ definition }) => definition.experiment ?? []);
    while (this.isReadingGates) {
      void this.request(
        'query Gates($name: String!) { experiment(name: $name) { name cohorts { edges { node { name gate { signal } } } } } }',
        { name: this.process.random.pick(experiments) },
      );
      await this.process.sleep(GATE_INTERVAL_MS);
    }
  }

  stopReadingGates() {
    this.isReadingGates = false;
  }

  editJob() {
    const { random } = this.process;
    const job = random.pick(this.jobs);
    if (job.deploy === 'cohorts') return;
    const input = { name: job.name, reason, ...randomChange(random, job) };
    void (random.chance(0.7)
      ? this.mutate('defineJob', 'JobInput', input, 'name')
      : this.mutate('applyJobs', 'ApplyJobsInput', { define: [input] }, 'applied'));
  }

  pauseJob() {
    const { random } = this.process;
    const jobs = random.pick(this.jobs).name;
    const from = this.world.now + random.pick([0, 1500]);
    const span = { from: new Date(from), until: new Date(from + random.between(500, 5000)) };
    void this.mutate('pauseJobs', 'PauseInput', { jobs, reason, ...span }, 'id');
    if (random.chance(0.5)) return;
    const end = `mutation { endPauses(jobs: "${jobs}", reason: "${reason}") { id } }`;
    this.process.after(random.between(100, 3000), () => void this.request(end));
  }

  sendCohortCommand(
    command: 'rollBackCohort' | 'freezeCohort' | 'resumeCohort',
    experiment: string,
    cohort: string,
  ) {
    if (command !== 'resumeCohort') {
      const signal = command === 'rollBackCohort' ? 'ROLLBACK' : 'FREEZE';
      this.world.emit('holdRequested', signal, experiment, cohort);
    }
    void this.request(
      `mutation ($experiment: String!, $cohort: String!, $reason: String!) {
        ${command}(experiment: $experiment, cohort: $cohort, reason: $reason) { signal } }`,
      { experiment, cohort, reason },
    );
  }

  /** Reports a failure or timeout under a new attempt key, like a script that never reports starts. */
  reportEndWithoutStart({ runs }: Snapshot) {
    const { random } = this.process;
    const open = runs.filter(({ state }) => state === 'RUNNING' || state === 'UNCERTAIN');
    if (runs.length === 0) return;
    const { job, cohort, window } = random.pick(open.length > 0 ? open : runs);
    const input = {
      run: { job, cohort, window: new Date(window) },
      attemptKey: random.uuid(),
      errorCode: 'STRAY',
    };
    const [name, field] = random.pick([
      ['FailRun', 'failRun'],
      ['TimeOutRun', 'timeOutRun'],
    ]);
    void this.request(
      `mutation ${name}($input: ${name}Input!) { run: ${field}(input: $input) { id } }`,
      { input },
    );
  }

  /** Resumes some of an experiment's cohorts at once, or puts them on trial. */
  async resumeMany(experiment: string, incidents: readonly Incident[], trial: boolean) {
    const { pick, chance } = this.process.random;
    const held = this.history.holds.filter(
      (hold) => hold.experiment === experiment && hold.endedAt === null && chance(0.8),
    );
    const jobs = this.history.jobsOf(experiment);
    const incident = incidents.findLast(({ job }) => jobs.includes(job));
    const selection = pick<object>([
      { all: true },
      { cohorts: [...new Set(held.map(({ cohort }) => cohort))] },
      incident ? { incident: String(incident.id) } : { all: true },
    ]);

    const input = { experiment, trial, ...selection };
    await (chance(0.4)
      ? this.resumeAsOfNow(input, pick([10, 2000, 5000]))
      : this.resumeCohorts(input));
  }

  /** Looks at the ledger, and later sends a resume that applies only to what it showed. */
  async resumeAsOfNow(input: object, delayMs: number) {
    const reply: any = await this.request('query Cursor { latestCursor }');
    await this.process.sleep(delayMs);
    if (reply && !this.world.faultsStopped)
      await this.resumeCohorts({ ...input, asOf: reply.latestCursor });
  }

  /** Resumes some of the held cohorts, whatever holds them. */
  resumeAtRandom(probability: number) {
    for (const { experiment, cohort, endedAt } of this.history.holds)
      if (endedAt === null && this.process.random.chance(probability))
        this.sendCohortCommand('resumeCohort', experiment, cohort);
  }

  /**
   * A resume ends all of a cohort's holds, so it waits for any freeze that can clear by itself, and
   * for any trial that can be passed.
   */
  resumeWhatCannotClear(withTrial: boolean) {
    const active = this.history.holds.filter(({ endedAt }) => endedAt === null);
    for (const hold of active) {
      const { experiment, cohort, signal } = hold;
      const isClearing = active.some(
        (each) => each.experiment === experiment && each.cohort === cohort && clearsItself(each),
      );
      const mayPass = this.history
        .jobsOf(experiment)
        .some((job) => this.history.currentVersion(job).cohorts.includes(cohort));
      if ((signal !== 'ROLLBACK' && isClearing) || (mayPass && this.history.trialOf(hold)))
        continue;
      if (mayPass && withTrial)
        void this.resumeCohorts({ experiment, cohorts: [cohort], trial: true });
      else this.sendCohortCommand('resumeCohort', experiment, cohort);
    }
  }

  /** Resolves uncertain runs by checking the workers' data store. */
  resolveRuns({ runs, attempts }: Snapshot, probability = 1) {
    const { random } = this.process;
    for (const { id, job, cohort, window, state, fallbackState } of runs) {
      if (![state, fallbackState].includes('UNCERTAIN') || !random.chance(probability)) continue;
      const isFallback = state !== 'UNCERTAIN';
      const commit = this.reality.lookUpCommit(job, cohort, window, isFallback);
      const ofKind = attempts.filter(
        (each) => each.runId === id && Boolean(each.isFallback) === isFallback,
      );
      const input = {
        ...{ id, reason, committed: commit !== undefined, counts: commit?.counts },
        attempt: Math.max(...ofKind.map(({ number }) => number)),
        // The ledger refuses a true time that its own wrong clock made look impossible.
        finishedAt: commit && random.chance(0.7) ? new Date(commit.endedAt!) : undefined,
      };
      void this.mutate('resolveRun', 'ResolveRunInput', input, 'id');
    }
  }

  /** Sends a guarded start for a run that succeeded long ago. */
  startAgain({ job, cohort, window }: Run) {
    const input = {
      run: { job, cohort, window: new Date(window) },
      attemptKey: this.process.random.uuid(),
    };
    return this.request(
      'mutation StartRun($input: StartRunInput!) { startRun(input: $input) { status run { id } } }',
      { input },
    );
  }

  async signalOf(experiment: string) {
    return (await this.ledger.gate(experiment)).signal;
  }

  private resumeCohorts(input: object) {
    return this.mutate('resumeCohorts', 'ResumeCohortsInput', { ...input, reason }, 'count');
  }

  private mutate(field: string, type: string, input: object, selection: string) {
    return this.request(
      `mutation ($input: ${type}!) { ${field}(input: $input) { ${selection} } }`,
      {
        input,
      },
    );
  }

  /** Ignores refusals and timeouts. If a person would try again, a later fault stands for that. */
  private request(document: string, variables: Record<string, unknown> = {}) {
    return this.ledger.request(document, variables).catch(() => undefined);
  }
}
