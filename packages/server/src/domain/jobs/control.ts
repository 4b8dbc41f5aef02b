import { conflict } from '../shared/refusal.ts';
import type { JobVersion } from './job.ts';

const DEFAULT_CONTROL = 'control';

/** The control cohort of an experiment whose jobs have these versions. No job need have it. */
export const controlAmong = (versions: readonly JobVersion[]): string =>
  versions.find(({ control }) => control !== null)?.control ?? DEFAULT_CONTROL;

export function requireSameControl(own: JobVersion, versions: readonly JobVersion[]): void {
  const other = versions.find(({ control }) => control !== null && control !== own.control);
  if (!other || own.control === null) return;
  throw conflict(
    `control is "${own.control}", but another job of the experiment "${String(own.experiment)}" ` +
      `names "${String(other.control)}". An experiment has one control: change its jobs together.`,
  );
}
