import { readdirSync } from 'node:fs';
import { temporaryFolder } from '@runledger/test-support/databases';
import { followLink } from '@runledger/test-support/follow-link';
import { launch } from '@runledger/test-support/processes';
import { startProxy } from '@runledger/test-support/proxy';
import { startServer } from '@runledger/test-support/runledger';
import { until } from '@runledger/test-support/until';

/** Runs an example with RUNLEDGER_* settings that would break it if it did not ignore them. */
async function runExample(name: string) {
  const folder = temporaryFolder();
  const { url, port } = await startProxy();
  const example = launch(`examples/dist/${name}/demo.js`, [], {
    TMPDIR: folder,
    RUNLEDGER_URL: url,
    RUNLEDGER_KEY: 'the-key-of-another-ledger',
    RUNLEDGER_PORT: String(port),
    RUNLEDGER_DATA_DIR: folder,
    RUNLEDGER_DATABASE_URL: `postgres://127.0.0.1:${port}/another`,
    RUNLEDGER_LOG_LEVEL: 'silent',
  });

  async function expectNothingLeft() {
    await until(() => example.group().length === 0);
    expect(readdirSync(folder)).toEqual([]);
  }
  return { ...example, expectNothingLeft };
}

describe('gaming-rollout', () => {
  it('rolls back the one cohort that dies alone, and only freezes the others when all die', async () => {
    const demo = await runExample('gaming-rollout');
    const { code, stdout, stderr } = await demo.ended;

    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).toMatch(/(ON_TIME\s+){3}[^]*Killing[^]*overdueRuns: ROLLBACK/);
    expect(stdout.match(/overdueRuns: ROLLBACK [\w-]+/g)).toEqual([
      'overdueRuns: ROLLBACK treatment-b',
    ]);
    expect(stdout.match(/is served.*|Killing/g)?.map((line) => line.split(/ {2,}/))).toEqual([
      ['is served', 'control', 'treatment-a', 'treatment-b'],
      ['Killing'],
      ['is served', 'control', 'treatment-a', 'control'],
      ['Killing'],
    ]);
    expect(stdout.match(/(?<=^ +signal +).*/gm)?.map((line) => line.trim().split(/ +/))).toEqual([
      ['FREEZE', 'FREEZE', 'ROLLBACK'],
      ['ADVANCE', 'ADVANCE', 'ROLLBACK'],
    ]);
    await demo.expectNothingLeft();
  });

  it("links to its experiment's page before the first window, with a token that signs in", async () => {
    const demo = await runExample('gaming-rollout');
    await demo.waitForOutput('Each cohort owes');
    const link = /http:\S+\/experiments\/[\w-]+#token=\S+/.exec(demo.output.stdout)![0];
    expect((await followLink(link)).viewer).toEqual({ name: 'admin' });
  });

  it('runs as seven processes, and leaves none of them and no folder on Ctrl-C', async () => {
    const demo = await runExample('gaming-rollout');
    await demo.waitForOutput('Each cohort owes');
    expect(demo.group()).toHaveLength(7);

    expect(await demo.signalGroup('SIGINT')).toMatchObject({ code: 130, stderr: '' });
    await demo.expectNothingLeft();
  });

  it('leaves nothing when it is stopped while the server starts', async () => {
    const demo = await runExample('gaming-rollout');
    await until(() => demo.group().length > 1);

    expect(await demo.kill('SIGTERM')).toMatchObject({ code: 143, stderr: '' });
    await demo.expectNothingLeft();
  });
});

describe('rent-reminder', () => {
  it('rolls back a bad revision, serves the fallback, passes a trial, and reminds each tenant once', async () => {
    const demo = await runExample('rent-reminder');
    const { code, stdout, stderr } = await demo.ended;
    const rowsOf = (cohort: string) =>
      stdout
        .match(new RegExp(`(?<=^  ${cohort} +)v.*`, 'gm'))
        ?.map((row) => row.replace(/ +/g, ' '));

    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(rowsOf('friendly')?.slice(0, 2)).toEqual([
      'v14 work UNCERTAIN sent: friendly gate: WAIT',
      'v14 work SUCCEEDED sent: friendly gate: WAIT',
    ]);
    expect(rowsOf('firm')?.slice(2)).toEqual([
      'v15 work FAILED sent: nothing gate: WAIT',
      'v15 fallback SUCCEEDED sent: control gate: ROLLBACK',
      'v15 fallback SUCCEEDED sent: control gate: ROLLBACK',
      'v16 work SUCCEEDED sent: firm gate: ROLLBACK',
      'v16 work SUCCEEDED sent: firm gate: ADVANCE',
    ]);
    expect(stdout).toContain('1500 reminders were owed: 0 were repeated, and 0 were missed.');
    await demo.expectNothingLeft();
  });
});

describe('alert-feed', () => {
  it('shows a missed run decided, and its incident opened and resolved', async () => {
    const demo = await runExample('alert-feed');
    const { code, stdout, stderr } = await demo.ended;

    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).toMatch(/DECISION_RECORDED +export-orders +ALERT.*NOT_STARTED/);
    expect(stdout).toMatch(/INCIDENT_OPENED +export-orders[^]*INCIDENT_RESOLVED +export-orders/);
    await demo.expectNothingLeft();
  });

  it("follows a ledger of the user's own, from a cursor", async () => {
    const { url, admin, keyFor } = await startServer();
    const { latestCursor } = await admin.gql('{ latestCursor }');
    await admin.define({ name: 'prices', grace: '1h', experiment: 'pricing', cohorts: ['b'] });
    await admin.rollBack('pricing', 'b', 'Wrong\nprices.');

    const settings = { RUNLEDGER_URL: url, RUNLEDGER_KEY: await keyFor('READER') };
    const feed = launch('examples/dist/alert-feed/feed.js', [latestCursor], settings);
    await feed.waitForOutput('prices."');
    expect(feed.output.stdout).toMatch(/COHORT_ROLLED_BACK +pricing\/b .*"Wrong\\nprices."/);
  });

  it('says in one line that a key is wrong', async () => {
    const settings = { RUNLEDGER_URL: (await startServer()).url, RUNLEDGER_KEY: 'wrong' };
    const { code, stderr } = await launch('examples/dist/alert-feed/feed.js', [], settings).ended;
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/^.*key.*\n$/) });
  });
});
