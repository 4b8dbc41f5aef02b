import { defineRewards } from '@runledger/test-support/rollout';
import type { TestLedger } from '@runledger/test-support/test-ledger';
import { announceTargets } from '../../src/ledger/targets/announce-targets.ts';
import { nodes } from './alerts.ts';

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

/** Resolves to undefined if the target is not due. */
export const leaseTarget = async (client: Client, changes: object = {}) =>
  (
    await client.gql(
      `mutation ($targets: [TargetInput!]!) { leaseTargets(targets: $targets) { ${LEASE} } }`,
      { targets: [{ ...FLAGS, ...changes }] },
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
  client.gql('mutation ($name: String!) { removeTarget(name: $name) }', { name });

export const listTargets = async (client: Client): Promise<any[]> =>
  (
    await client.gql(`{ targets { name description experiments unknownExperiments state lastError
      pendingRollbacks pendingResumes pendingCohorts pendingSince confirmedAt alive } }`)
  ).targets;

/** Each active hold's enforcement, by its cohort. */
export const enforcementOfHolds = async (client: Client) =>
  Object.fromEntries(
    nodes((await client.gql(`{ holds { edges { node { cohort ${ENFORCEMENT} } } } }`)).holds).map(
      ({ cohort, enforcement }) => [cohort, enforcement],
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
