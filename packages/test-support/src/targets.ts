import { randomUUID } from 'node:crypto';
import { placeHold } from '../../server/src/ledger/holds/holds.ts';
import { announceTargets } from '../../server/src/ledger/targets/announce-targets.ts';
import { nodesOf, openOnSqlite } from './api-helpers.ts';
import { defineRewards } from './rollout.ts';
import type { TestLedger } from './test-ledger.ts';
import { until } from './until.ts';

type Client = Pick<TestLedger, 'gql'>;

const FLAGS = { name: 'flags', description: 'The flag loot', experiments: ['loot'] };
const LEASE = 'name version experiments { name rolledBack unconfirmed }';
export const ENFORCEMENT =
  'enforcement { target state since pendingRollbacks pendingResumes lastError }';

export const registerTarget = (client: Client, changes: object = {}, checkNow = false) =>
  client.gql(
    `mutation ($target: TargetInput!, $checkNow: Boolean) {
      registerTarget(target: $target, checkNow: $checkNow) }`,
    { target: { ...FLAGS, ...changes }, checkNow },
  );

/** Resolves to undefined if the target is not due. By default, each call is another watchdog's. */
export const leaseTarget = async (client: Client, changes = {}, watchdog: string = randomUUID()) =>
  (
    await client.gql(
      `mutation ($targets: [TargetInput!]!, $watchdog: ID!) {
        leaseTargets(targets: $targets, watchdog: $watchdog) { ${LEASE} } }`,
      { targets: [{ ...FLAGS, ...changes }], watchdog },
    )
  ).leaseTargets[0];

export const refreshLease = async (client: Client, { version }: any) =>
  (
    await client.gql(
      `mutation ($target: TargetInput!, $version: Float!) {
        refreshTargetLease(target: $target, version: $version) { ${LEASE} } }`,
      { target: FLAGS, version },
    )
  ).refreshTargetLease;

export const reportTarget = async (client: Client, { name, version }: any, fields: object = {}) =>
  (
    await client.gql('mutation ($input: TargetReportInput!) { reportTarget(input: $input) }', {
      input: { name, version, ...fields },
    })
  ).reportTarget;

/** Does what a watchdog does with a target that works. */
export const confirmTarget = async (client: Client, changes?: object) =>
  reportTarget(client, await leaseTarget(client, changes));

export const removeTarget = (client: Client, name = 'flags') =>
  client.gql('mutation ($name: String!) { removeTarget(name: $name, reason: "Unused.") }', {
    name,
  });

export const listTargets = async (client: Client): Promise<any[]> =>
  (
    await client.gql(`{ targets { name description experiments unknownExperiments state lastError
      pendingRollbacks pendingResumes pendingCohorts pendingSince confirmedAt alive } }`)
  ).targets;

/** Each active hold's enforcement, by its cohort. */
export const enforcementOfHolds = async (client: Client) =>
  Object.fromEntries(
    nodesOf((await client.gql(`{ holds { edges { node { cohort ${ENFORCEMENT} } } } }`)).holds).map(
      ({ cohort, enforcement }: any) => [cohort, enforcement],
    ),
  );

/** A ledger with the cohorts `a`, `b` and `c`, and a target `flags` that is in step. */
export async function withTarget(opening: Promise<TestLedger>) {
  const ledger = await opening;
  await defineRewards(ledger, { schedule: null, grace: '1d', cohorts: ['a', 'b', 'c'] });
  await registerTarget(ledger);
  await confirmTarget(ledger);
  return ledger;
}

/** Moves the clock, and runs the loop that announces targets. */
export async function announceAt(ledger: TestLedger, time: string) {
  await ledger.moveClockTo(time);
  await announceTargets(ledger.internals());
}

/** A ledger in this process with the experiment `loot`, and ways to wait for its one target. */
export async function openLedgerForTarget(cohorts = ['control', 'a', 'b']) {
  const ledger = await openOnSqlite();
  await defineRewards(ledger, { schedule: null, grace: '1d', cohorts });
  const target = async () => (await listTargets(ledger))[0];
  const untilState = (state: string) =>
    until(async () => {
      const found = await target();
      return found?.state === state && found;
    });
  const skip = (seconds: number) =>
    ledger.moveClockTo(new Date(ledger.clock.now + seconds * 1000).toISOString());

  return {
    ...ledger,
    target,
    untilState,
    skip,
    /** Places all the holds in one transaction, which is much quicker than a request for each. */
    rollBackAll: (names: string[]) =>
      ledger.internals().write(async (tx) => {
        const hold = {
          experiment: 'loot',
          signal: 'ROLLBACK',
          reason: 'Bad.',
          actor: 'admin',
        } as const;
        const cause = { job: null, runId: null, rule: null, clearsFrom: null };
        await Promise.all(
          names.map((cohort) => placeHold(tx, { ...hold, ...cause, cohort }, 'Bad.')),
        );
      }),
    /** Moves the clock, and waits until a check at the new time has succeeded. */
    async confirmAfter(seconds: number) {
      await skip(seconds);
      const now = new Date(ledger.clock.now).toISOString();
      await until(async () => {
        const { state, confirmedAt } = await target();
        return state === 'APPLIED' && confirmedAt === now;
      });
    },
  };
}
