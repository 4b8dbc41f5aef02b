import { readFileSync } from 'node:fs';
import {
  EVENTS,
  follow,
  subscriberCount,
  numbered,
  openOnSqlite,
  sseClient,
  spinUntil,
} from '@runledger/test-support/api-helpers';
import { defineRewards } from '@runledger/test-support/rollout';
import { statementsDuring } from '@runledger/test-support/store-probes';
import {
  ADMIN_KEY,
  at,
  describeLedger,
  type TestLedger,
} from '@runledger/test-support/test-ledger';
import { parse } from 'yaml';

const get = (ledger: TestLedger, key: string) =>
  fetch(`${ledger.url()}/metrics`, { headers: { authorization: `Bearer ${key}` } });

const textOf = async (ledger: TestLedger, key = ADMIN_KEY) => (await get(ledger, key)).text();

/** Each series, without its prefix, and its value. */
const scrape = async (ledger: TestLedger, key?: string) =>
  Object.fromEntries(
    [...(await textOf(ledger, key)).matchAll(/^runledger_(\S+) (\S+)$/gm)].map(
      ([, series, value]) => [series!, Number(value)],
    ),
  );

const secondsAt = (time: string) => Date.parse(at(time)) / 1000;

const register = (client: Pick<TestLedger, 'gql'>, name: string) =>
  client.gql(`mutation { registerChannels(channels: [{ name: "${name}" }]) { name } }`);

/** Reports that outcome for the one message that is due on the pager. */
async function deliver(ledger: TestLedger, outcome: string) {
  const { leaseDeliveries } = await ledger.gql(
    'mutation { leaseDeliveries(channels: [{ channel: "pager", count: 1 }]) { id try: tries } }',
  );
  await ledger.gql(
    'mutation ($input: DeliveryReportInput!) { reportDelivery(input: $input) { id } }',
    { input: { ...leaseDeliveries[0], outcome, error: 'It answered 500.' } },
  );
}

describeLedger('metrics', (open) => {
  test('an empty ledger gives zeros, so that an alert on them can fire', async () => {
    expect(await scrape(await open())).toMatchObject({
      watchdog_last_seen_timestamp_seconds: 0,
      channels: 0,
      jobs: 0,
      undecided_breaches: 0,
      oldest_undecided_breach_age_seconds: 0,
      planner_lag_seconds: 0,
      open_incidents: 0,
      schedule_errors: 0,
      last_outage_end_timestamp_seconds: 0,
    });
  });

  test('they follow a breach from its unwritten window to its incident and rollback', async () => {
    const ledger = await open();
    await defineRewards(ledger, { cohorts: ['a', 'b'], onWidespread: 'ROLLBACK' });
    await ledger.moveClockTo('12:02:30');
    expect(await scrape(ledger)).toMatchObject({ planner_lag_seconds: 30 });

    await ledger.runLoopsOnce();
    expect(await scrape(ledger)).toMatchObject({
      planner_lag_seconds: 0,
      undecided_breaches: 2,
      oldest_undecided_breach_age_seconds: 30,
      'rolled_back_cohorts{experiment="loot"}': 0,
      'job_failing_cohorts{job_name="rewards"}': 0,
    });

    await ledger.gql('mutation { checkIn }');
    await ledger.decide();
    await ledger.rollBack('loot', 'a'); // A cohort with two rollbacks counts once.
    expect(await scrape(ledger)).toMatchObject({
      watchdog_last_seen_timestamp_seconds: secondsAt('12:02:30'),
      undecided_breaches: 0,
      open_incidents: 1,
      unacknowledged_incidents: 1,
      'rolled_back_cohorts{experiment="loot"}': 2,
      'job_failing_cohorts{job_name="rewards"}': 2,
      'job_last_breach_timestamp_seconds{job_name="rewards"}': secondsAt('12:02'),
    });

    const { id } = (await ledger.gql('{ incidents { edges { node { id } } } }')).incidents.edges[0]
      .node;
    await ledger.gql(`mutation { acknowledgeIncident(id: ${id}, reason: "Mine.") { id } }`);
    expect(await scrape(ledger)).toMatchObject({ open_incidents: 1, unacknowledged_incidents: 0 });
  });

  test('a cohort counts once, under its worst hold, until it is resumed or removed', async () => {
    const ledger = await open();
    const cohorts = ['frozen', 'both', 'resumed', 'removed'];
    await defineRewards(ledger, { cohorts });
    await defineRewards(ledger, { name: 'drops', cohorts: ['frozen', 'both'] });
    for (const cohort of cohorts) await ledger.freeze('loot', cohort);
    await ledger.rollBack('loot', 'both');
    await ledger.resume('loot', 'resumed');
    await defineRewards(ledger, { cohorts: cohorts.slice(0, -1), reason: 'It is over.' });

    expect(await scrape(ledger)).toMatchObject({
      'frozen_cohorts{experiment="loot"}': 1,
      'rolled_back_cohorts{experiment="loot"}': 1,
    });
  });

  test('they follow a message that fails, and is then given up', async () => {
    const ledger = await open();
    await register(ledger, 'pager');
    await defineRewards(ledger);
    await ledger.advanceTo('12:02');
    await ledger.decide();
    await ledger.advanceTo('12:03');
    await deliver(ledger, 'RETRY');
    await ledger.moveClockTo('12:04');
    const failing = await scrape(ledger);
    expect(failing).toMatchObject({
      channels: 1,
      'channel_last_seen_timestamp_seconds{channel="pager"}': secondsAt('11:59'),
      'pending_deliveries{channel="pager"}': 1,
      'failing_deliveries{channel="pager"}': 1,
      'last_given_up_delivery_timestamp_seconds{channel="pager"}': 0,
    });
    expect(failing['oldest_pending_delivery_age_seconds{channel="pager"}']).toBeGreaterThan(59);

    await deliver(ledger, 'REJECTED');
    expect(await scrape(ledger)).toMatchObject({
      'pending_deliveries{channel="pager"}': 0,
      'failing_deliveries{channel="pager"}': 0,
      'oldest_pending_delivery_age_seconds{channel="pager"}': 0,
      'last_given_up_delivery_timestamp_seconds{channel="pager"}': secondsAt('12:04'),
    });
  });

  test('they show the last outage, and a schedule that no longer evaluates', async () => {
    const ledger = await open();
    await defineRewards(ledger);
    await ledger.restartAt('11:59:45');
    await ledger
      .internals()
      .write((tx) => tx.update(`update jobs set schedule_error = 'Gone.'`, []));
    expect(await scrape(ledger)).toMatchObject({
      last_outage_end_timestamp_seconds: secondsAt('11:59:45'),
      last_outage_duration_seconds: 45,
      schedule_errors: 1,
      'job_schedule_error{job_name="rewards"}': 1,
    });
  });

  test('a limited key learns nothing of other jobs, their experiments or their channels', async () => {
    const ledger = await open();
    await register(ledger, 'pager');
    await defineRewards(ledger);
    await ledger.define({ name: '請求:夜間', grace: '1h', experiment: 'bills', cohorts: ['a'] });
    await ledger.advanceTo('12:02');
    const limited = await ledger.withKey('WATCHDOG', ['請求*']);
    await register(limited, 'own');
    expect(await scrape(ledger, limited.key)).toMatchObject({ undecided_breaches: 0 });

    await ledger.decide();
    await ledger.freeze('bills', 'a');
    expect(await textOf(ledger, limited.key)).not.toMatch(/rewards|loot|pager/);
    expect(await scrape(ledger, limited.key)).toMatchObject({
      jobs: 1,
      channels: 1,
      open_incidents: 0,
      'frozen_cohorts{experiment="bills"}': 1,
      'job_failing_cohorts{job_name="請求:夜間"}': 0,
    });
  });
});

describe('/metrics', () => {
  test('it requires a key, and a READER key is enough', async () => {
    const ledger = await openOnSqlite();
    expect((await fetch(`${ledger.url()}/metrics`)).status).toBe(401);
    expect((await get(ledger, 'wrong')).status).toBe(401);
    const { status, headers } = await get(ledger, (await ledger.withKey('READER')).key);
    expect(status).toBe(200);
    expect(headers.get('content-type')).toBe('text/plain; version=0.0.4; charset=utf-8');
  });

  test('every name has the prefix, and no line holds a cohort or a key', async () => {
    const ledger = await openOnSqlite();
    await defineRewards(ledger, { cohorts: ['treatment'] });
    await ledger.advanceTo('12:02');
    await ledger.decide();
    const text = await textOf(ledger);
    expect(text.match(/^(?!(# \w+ )?runledger_).+/gm)).toBeNull();
    expect(text).toContain('runledger_process_resident_memory_bytes');
    expect(text).not.toMatch(new RegExp(`treatment|${ADMIN_KEY}`));
  });

  test("it counts this server's commits and subscribers", async () => {
    const ledger = await openOnSqlite();
    const before = await scrape(ledger);
    await ledger.internals().heartbeat();
    follow(sseClient(ledger.url, ADMIN_KEY), EVENTS)
      .take(1)
      .catch(() => undefined);
    await spinUntil(() => subscriberCount(ledger) === 1);

    expect(await scrape(ledger)).toMatchObject({
      commit_duration_seconds_count: before.commit_duration_seconds_count! + 1,
      subscribers: 1,
      waiting_writes: 0,
      clock_behind_seconds: 0,
    });
    ledger.clock.now -= 90_000;
    expect(await scrape(ledger)).toMatchObject({ clock_behind_seconds: 90 });
  });

  test.each([{ jobs: undefined }, { jobs: ['c*', 'mail'] }])(
    'its statements do not grow with the jobs, and read no history, for a key limited to $jobs',
    async ({ jobs }) => {
      const ledger = await openOnSqlite();
      const { key } = await ledger.withKey('READER', jobs);
      await scrape(ledger, key);
      const few = await statementsDuring(ledger, () => scrape(ledger, key));
      await Promise.all(numbered(30).map((name) => defineRewards(ledger, { name })));
      const many = await statementsDuring(ledger, () => scrape(ledger, key));
      expect(many).toHaveLength(few.length);

      const reads = new Set<string>();
      for (const { sql, bindings } of many) {
        for (const { detail } of await ledger
          .internals()
          .db.sql<any>(`explain query plan ${sql}`, bindings)) {
          if (/^\w+ (runs|decisions|incidents|holds|deliveries)\b/.test(detail)) reads.add(detail);
        }
      }
      expect(reads.size).toBeGreaterThan(0);
      const bounded = [
        /INDEX (open_runs_by_deadline|one_open_incident|standing_holds)\b/,
        /INDEX deliveries_by_channel \(channel=\? AND state=\?\)/,
        /INDEX (decisions_by_job \(job>\? AND job<|given_up_deliveries \(channel=)\?\)/,
      ];
      expect([...reads].filter((read) => !bounded.some((way) => way.test(read)))).toEqual([]);
    },
  );

  test('every metric that the example rules or the docs name exists', async () => {
    const read = (path: string) =>
      readFileSync(new URL(`../../../../${path}`, import.meta.url), 'utf8');
    const { groups } = parse(read('deploy/prometheus/alerts.yml'));
    const rules = groups.flatMap((group: any) => group.rules.map((rule: any) => rule.expr));
    const named = [...rules, read('docs/metrics.md')].join().match(/runledger_\w+\b(?!\*)/g)!;

    const text = await textOf(await openOnSqlite());
    const exposed = text.match(/runledger_\w+/g);
    expect(named.length).toBeGreaterThan(20);
    expect(exposed).toEqual(expect.arrayContaining(named));
  });
});
