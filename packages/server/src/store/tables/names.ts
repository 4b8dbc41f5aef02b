// The tables that grow with every run hold no names. They refer to a job, a cohort, an experiment
// or an actor by the id of its name in the table `names`, whose rows never change and are never
// deleted. A run is identified by `RUN_KEY` in every table, and its public id is not stored.

/** The window comes first, so that the rows which are being written share a few pages. */
export const RUN_KEY = 'window_at, job_id, cohort_id';

/** SQL for the name that has an id. */
export const nameOf = (id: string): string => `(select name from names where names.id = ${id})`;

/** SQL for the id of a name, which is null if no row has ever held that name. */
export const idOf = (name: string): string => `(select id from names where names.name = ${name})`;

/** The id of the name that is given as a parameter. */
export const NAME_ID = idOf('?');

// In a subquery, an unqualified column belongs to the subquery's table.
export const sameCohortAs = (alias: string): string =>
  `job_id = ${alias}.job_id and cohort_id = ${alias}.cohort_id`;

export const sameRunAs = (alias: string): string =>
  `window_at = ${alias}.window_at and ${sameCohortAs(alias)}`;
