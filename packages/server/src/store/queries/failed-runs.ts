import type { Instant } from '../../domain/instant.ts';
import type { Run } from '../../domain/run.ts';
import type { Reader } from '../reader.ts';
import { runs } from '../tables.ts';
import { OPEN } from './conditions.ts';

export const failedRunsDueAfter = (db: Reader, time: Instant): Promise<Run[]> =>
  db.rows(runs, `select * from runs where ${OPEN} and deadline > ? and state = 'FAILED'`, [time]);
