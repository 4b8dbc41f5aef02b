import { fetchAllPages, request } from '../api.ts';
import {
  FirstRunOfExperimentDocument,
  GapsOfExperimentDocument,
  GateDocument,
} from '../generated/graphql.ts';
import type { Selection } from '../input/selection.ts';
import { printNote } from '../output/print.ts';
import { formatUtc } from '../output/time.ts';

/**
 * Throws if the experiment is unknown, because a misspelt name would give an empty export. Warns of
 * windows that were lost in a long outage, because those have no runs to export.
 */
export async function checkExperiment(
  experiment: string,
  { job, from, to }: Selection,
): Promise<void> {
  const jobs = await fetchAllPages((after) =>
    request(GapsOfExperimentDocument, { experiment, after }),
  );
  if (jobs.length === 0) {
    const { runs } = await request(FirstRunOfExperimentDocument, { experiment });
    // The gate refuses an unknown experiment, and suggests a name.
    if (runs.edges.length === 0) await request(GateDocument, { experiment });
  }

  for (const { name, gaps } of jobs.filter((each) => each.name === (job ?? each.name))) {
    for (const { firstWindow, lastWindow } of gaps.edges.map(({ node }) => node)) {
      if ((from && new Date(lastWindow) < from) || (to && new Date(firstWindow) >= to)) continue;
      printNote(
        `The windows of ${name} from ${formatUtc(firstWindow)} to ${formatUtc(lastWindow)} were lost in an outage of the ledger. Only the runs that a worker reported have a row.`,
      );
    }
  }
}
