import { defineRewards, keyOf } from '@runledger/test-support/rollout';
import type { TestLedger } from '@runledger/test-support/test-ledger';
import { nodes } from './alerts.ts';

type Client = Pick<TestLedger, 'gql'>;

/** Defines `snapshot` with the schedule of `rewards`, but in no experiment and with one cohort. */
export const defineSnapshot = (ledger: TestLedger, changes: object = {}) =>
  defineRewards(ledger, { name: 'snapshot', experiment: null, cohorts: null, ...changes });

export const snapshotAt = (time: string, cohort = 'default') => keyOf(time, cohort, 'snapshot');

/** Defines `rewards` after `snapshot`, and lets their first window open at 12:00. */
export async function withPipeline(
  opening: Promise<TestLedger>,
  snapshot: object = {},
  rewards: object = {},
) {
  const ledger = await opening;
  await defineSnapshot(ledger, snapshot);
  await defineRewards(ledger, { after: ['snapshot'], ...rewards });
  await ledger.advanceTo('12:00');
  return ledger;
}

export const upstreamOf = async (client: Client, id: string) =>
  (
    await client.gql(
      `query ($id: ID!) { run(id: $id) { upstream { runId standing blocking runCount } } }`,
      { id },
    )
  ).run.upstream;

/** A channel's messages, oldest first. */
export const notices = async (client: Client, channel = 'chat') =>
  nodes(
    (
      await client.gql(
        `query ($channel: String) { deliveries(filter: { channel: $channel }) { edges { node {
          notification { type incident { job cohortCount jobsBehind { job }
            cohorts { cohort status finding action onlyWarnings workFailing
              upstream { runId standing }
              warnings { kind window state errorCode limit duration names ended } } } } } } } }`,
        { channel },
      )
    ).deliveries,
  )
    .map(({ notification: { type, incident } }) => ({ type, ...incident }))
    .reverse();

/** A channel's messages, each as `'<type> <job>'`, with any jobs behind an update after a colon. */
export const headlines = async (client: Client, channel = 'chat') =>
  (await notices(client, channel)).map(({ type, job, jobsBehind }) => {
    const behind = type === 'incident.updated' ? jobsBehind.map((each: any) => each.job) : [];
    return `${type.split('.')[1]} ${job}${behind.length > 0 ? `: ${behind.sort().join(' ')}` : ''}`;
  });
