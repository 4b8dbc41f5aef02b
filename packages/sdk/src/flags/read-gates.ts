import type { Gate } from '../gate.ts';
import { CohortGatesDocument, type CohortGatesQueryVariables } from '../generated/graphql.ts';
import type { Connection } from '../transport/connect.ts';
import { request } from '../transport/request.ts';

export interface ExperimentGates {
  /** The gates of its current cohorts. */
  gates: Map<string, Gate>;
  /** Its rolled-back cohorts, including those that have been removed. */
  rolledBack: Set<string>;
}

/** Resolves to undefined if the experiment does not exist, or the key cannot see it. */
export async function readGates(
  connection: Connection,
  name: string,
  signal: AbortSignal,
): Promise<ExperimentGates | undefined> {
  const found: ExperimentGates = { gates: new Map(), rolledBack: new Set() };
  const page: CohortGatesQueryVariables = { name };
  for (;;) {
    const options = { retry: true, signal };
    const { experiment } = await request(connection, CohortGatesDocument, page, options);
    if (!experiment) return undefined;

    // Both lists are paged in one query. One that has ended returns empty pages.
    const { cohorts, rolledBackCohorts } = experiment;
    for (const { node } of cohorts.edges) found.gates.set(node.name, node.gate);
    for (const { node } of rolledBackCohorts.edges) found.rolledBack.add(node.name);
    if (!cohorts.pageInfo.hasNextPage && !rolledBackCohorts.pageInfo.hasNextPage) return found;
    page.after = cohorts.pageInfo.endCursor ?? page.after;
    page.rolledBackAfter = rolledBackCohorts.pageInfo.endCursor ?? page.rolledBackAfter;
  }
}
