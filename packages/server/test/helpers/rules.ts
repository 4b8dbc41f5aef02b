import { keyOf } from '@runledger/test-support/rollout';
import { at, type TestLedger } from '@runledger/test-support/test-ledger';

export const decisionOf = async (ledger: TestLedger, id: string) =>
  (
    await ledger.gql(
      `query ($id: ID!) { run(id: $id) { decision {
        action rule explanation duringOutage withdrawnAt withdrawalReason } } }`,
      { id },
    )
  ).run.decision;

/** Lets time pass and decides what is due. Resolves to `'<cohort> <rule> <action>'`s. */
export async function rulingsAt(ledger: TestLedger, time: string, job?: string) {
  await ledger.advanceTo(time);
  const ids = (await ledger.decide()).map((decided) => decided.split(' ')[0] ?? '');
  await ledger.runLoopsOnce();
  return Promise.all(
    ids
      .filter((id) => job === undefined || id.startsWith(`${job}/`))
      .map(async (id) => {
        const { rule, action } = await decisionOf(ledger, id);
        return `${id.split('/')[1]} ${rule} ${action}`;
      }),
  );
}

export async function allSucceedAt(ledger: TestLedger, time: string, cohorts: readonly string[]) {
  await ledger.advanceTo(time);
  await Promise.all(cohorts.map((cohort) => ledger.complete(keyOf(time, cohort))));
}

export const activeHolds = async (ledger: TestLedger): Promise<any[]> =>
  (
    await ledger.gql(
      '{ holds(first: 1000) { edges { node { cohort signal rule clearsItself reason } } } }',
    )
  ).holds.edges.map(({ node }: any) => node);

/** The `times` of a report that is sent now, for work that ended earlier. */
export const endedAt = (ledger: TestLedger, time: string) => ({
  times: { sentAt: new Date(ledger.clock.now).toISOString(), finishedAt: at(time) },
});

export const defineInline = (ledger: Pick<TestLedger, 'gql'>, input: object) =>
  ledger.gql(
    'mutation ($input: JobInput!) { defineJob(input: $input, inline: true) { version } }',
    {
      input,
    },
  );
