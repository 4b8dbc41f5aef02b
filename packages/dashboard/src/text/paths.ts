/** A colon is legal in a path, and keeps a window readable. */
const segment = (text: string): string => encodeURIComponent(text).replaceAll('%3A', ':');

export const jobPath = (name: string): string => `/jobs/${segment(name)}`;
export const experimentPath = (name: string): string => `/experiments/${segment(name)}`;
export const incidentPath = (id: string): string => `/incidents/${segment(id)}`;
export const runPath = (id: string): string => `/runs/${id.split('/').map(segment).join('/')}`;

export const cohortPath = (experiment: string, cohort: string): string =>
  `${experimentPath(experiment)}?cohort=${segment(cohort)}`;

/** The router leaves reserved characters escaped, and of those a name can hold only this one. */
export const fromSegment = (text: string): string => text.replace(/%3A/gi, ':');
