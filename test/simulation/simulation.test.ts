import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const RUN = fileURLToPath(new URL('run.js', import.meta.url));
const PATIENCE = 600_000;

interface Result {
  status: unknown;
  output: string;
}

const simulate = (...args: string[]) =>
  new Promise<Result>((resolve) => {
    execFile(process.execPath, [RUN, ...args], { maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? error?.signal ?? 0, output: stdout + stderr }),
    );
  });

/** From the line that names the seed to the ledger's final state. */
const traceOf = (seed: number, { output }: Result) =>
  new RegExp(`^seed ${seed}\\n([^]*?^\\{"runs".*)`, 'm').exec(output)![1]!.split('\n');

let campaign: Result;
beforeAll(async () => void (campaign = await simulate('41-50', '--trace')), PATIENCE);

test('the promises hold under faults, and everything settles when they stop', () => {
  const { status, output } = campaign;
  expect(output.match(/^Seed \d+ breaks .*\n.*/gm)).toBeNull();
  expect(output.slice(-2000)).toContain('Seeds 41-50: 0 failed');
  expect(status).toBe(0);
  expect(new Set(output.match(/(?<=FAULT )\w+ \w+/g)).size).toBeGreaterThan(20);
});

test(
  'a seed replays to the byte, alone or after others',
  async () => {
    const alone = traceOf(43, await simulate('--seed', '43', '--trace'));
    expect(alone).toEqual(traceOf(43, campaign));
    expect(alone).not.toEqual(traceOf(42, campaign));
  },
  PATIENCE,
);
