import type { TestLedger } from '@runledger/test-support/test-ledger';
import { nodes } from './alerts.ts';

type Client = Pick<TestLedger, 'gql'>;

export const resumeCohorts = async (client: Client, fields: object) =>
  (
    await client.gql(
      'mutation ($input: ResumeCohortsInput!) { resumeCohorts(input: $input) { count cohorts } }',
      { input: { experiment: 'loot', reason: 'Fixed.', ...fields } },
    )
  ).resumeCohorts;

/** Oldest first. */
export const activeHolds = async (client: Client) =>
  nodes(
    (
      await client.gql(`{ holds { edges { node {
        cohort signal trial trialFailedAt trialProgress { job onTime needed } } } } }`)
    ).holds,
  ).reverse();
