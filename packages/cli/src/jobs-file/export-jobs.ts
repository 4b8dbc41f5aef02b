import { allPages, ask } from '../api.ts';
import type { Printing } from '../client-command.ts';
import { type FileJobFragment, JobsToExportDocument } from '../generated/graphql.ts';
import { note, print } from '../output/print.ts';
import { type FileJob, MAX_JOBS } from './schema.ts';
import { withoutDefaults } from './without-defaults.ts';
import { writeJobs } from './write-jobs.ts';

export interface ExportOptions extends Printing {
  match?: string;
  revisions?: true;
}

function asInFile({ inline, ...job }: FileJobFragment, { revisions }: ExportOptions): FileJob {
  const schedule = job.schedule && withoutDefaults(job.schedule);
  const revision = revisions ? job.revision : null;
  return { ...withoutDefaults({ ...job, schedule, revision }), name: job.name, grace: job.grace };
}

export async function exportJobs(options: ExportOptions): Promise<void> {
  const stored = await allPages((after) =>
    ask(JobsToExportDocument, { pattern: options.match, after }),
  );
  const jobs = stored.map((job) => asInFile(job, options));
  const comments = stored.map(({ inline }) => (inline ? 'Its worker defines it inline.' : ''));
  print(options, { jobs }, writeJobs(jobs, comments));
  if (jobs.length > MAX_JOBS) {
    note(`A file may have at most ${MAX_JOBS} jobs to be applied. Export parts with --match.`);
  }
}
