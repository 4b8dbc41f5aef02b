import { median, measureMs } from './harness/measurements.ts';
import { execute, fromRoot } from './harness/programs.ts';
import { expectRuns, verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';

/** Times `runledger exec` around a command that does nothing, in turns with an empty Node program. */
export const exec: Scenario = {
  name: 'exec',
  rounds: 1,
  async measure(round) {
    const server = await startServer(round);
    const runs = await expectRuns(server, 'backup', round.scaled(20));
    const env = { ...process.env, RUNLEDGER_URL: server.url, RUNLEDGER_KEY: server.workerKey };
    const timeNode = (...args: string[]): Promise<number> =>
      measureMs(() => execute(process.execPath, args, { env }));

    const program = fromRoot('packages/cli/bin/runledger.js');
    const emptyTimes: number[] = [];
    const execTimes: number[] = [];
    for (const { job, cohort, window } of runs) {
      emptyTimes.push(await timeNode('-e', '0'));
      const run = [job, '--cohort', cohort, '--window', window];
      execTimes.push(await timeNode(program, 'exec', ...run, '--', 'true'));
    }
    await verifyOnTime(server, 'backup', runs.length);

    const [emptyMs, execMs] = [median(emptyTimes), median(execTimes)];
    return [
      { name: 'exec of true', value: execMs, unit: 'ms' },
      { name: 'against node -e 0', value: execMs / emptyMs, unit: 'times', target: { atMost: 4 } },
    ];
  },
};
