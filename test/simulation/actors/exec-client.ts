import { EventEmitter } from 'node:events';
import type { Ledger } from '@runledger/sdk';
import { reportAttempt } from '../../../packages/cli/src/exec/report-attempt.ts';
import type { SignalForwarder } from '../../../packages/cli/src/exec/signal-forwarder.ts';
import { optionsOf, type Task } from './task.ts';
import { Work, WORK_TIMEOUT_MS } from './work.ts';

const KILL_AFTER_MS = 1000;
const EXIT_CODES = { failed: 1, 'had nothing to do': 3, 'left it to the leader': 4 };

/** Stands in for the child process. On SIGTERM it dies, carries on, or exits with 0 half-way. */
class Command extends EventEmitter {
  private readonly work: Work;
  private hasExited = false;
  private wasSignalled = false;

  constructor(
    private readonly task: Task,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    super();
    const { process } = task.call;
    this.work = new Work(task, {
      window: env.RUNLEDGER_WINDOW,
      fallback: env.RUNLEDGER_FALLBACK === '1',
    });
    queueMicrotask(() => this.emit('spawn'));
    process.after(this.work.durationMs, () => {
      if (!this.hasExited) this.finish();
    });
  }

  kill(signal: NodeJS.Signals | 0) {
    if (this.hasExited) return false;
    if (signal === 0) return true;
    this.wasSignalled = true;
    const { random } = this.task.call.process;
    const reaction =
      signal === 'SIGKILL' ? 'dies' : random.pick(['dies', 'traps', 'traps', 'carries on']);
    if (reaction === 'carries on') return true;
    this.work.end('stopped half-way');
    if (reaction === 'traps') this.exit(0, null);
    else this.exit(null, signal);
    return true;
  }

  private finish() {
    const outcome = this.work.naturalOutcome();
    // After a stop signal, nobody can tell this exit from that of work that stopped half-way.
    const isDone = outcome === 'committed' || outcome === 'fell short';
    const unknown = isDone ? 'committed unknowingly' : 'failed unknowingly';
    this.work.end(this.wasSignalled ? unknown : outcome);
    const { tempFiles } = this.task.call.process;
    tempFiles.set(this.env.RUNLEDGER_COUNTS_FILE!, JSON.stringify(this.work.execution.counts));
    this.exit((EXIT_CODES as Record<string, number>)[outcome] ?? 0, null);
  }

  private exit(code: number | null, signal: NodeJS.Signals | null) {
    this.hasExited = true;
    queueMicrotask(() => this.emit('exit', code, signal));
  }
}

/**
 * Runs the CLI's own logic for one attempt, and for another if a rollback stops it. `sigterm` aborts
 * when the process gets that signal.
 */
export async function runWithExec(task: Task, ledger: Ledger, sigterm: AbortSignal) {
  const { plan, call, cohort } = task;
  call.process.spawn = (_program, _args, { env }) => new Command(task, env!);
  // A real forwarder would catch the signals of the process that runs the simulation.
  const signals: SignalForwarder = Object.assign(Object.create(null), {
    childHasOwnGroup: false,
    interrupted: sigterm,
  });
  sigterm.addEventListener('abort', () => signals.sendToChild?.('SIGTERM'));
  const options = { ...optionsOf(task), cohort, once: call.guarded, timeout: WORK_TIMEOUT_MS };
  const config = {
    command: ['work'] as [string],
    fallback: plan.fallbackFlakiness === null ? undefined : 'fallback',
    successCodes: [0],
    skipCodes: [EXIT_CODES['had nothing to do']],
    elsewhereCodes: [EXIT_CODES['left it to the leader']],
    killAfter: KILL_AFTER_MS,
    signals,
  };
  for (;;) {
    const result = await reportAttempt(ledger, options, config);
    if (!result.restart || sigterm.aborted) return result;
    options.window ??= result.run?.window;
  }
}
