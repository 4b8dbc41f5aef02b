import type { PauseFragment } from '../generated/graphql.ts';
import { inUtc } from './time.ts';

export const pauseInWords = ({ id, jobs, from, until }: PauseFragment): string =>
  `Pause ${id} covers ${jobs} from ${inUtc(from)} until ${inUtc(until) ?? 'it is ended'}.`;
