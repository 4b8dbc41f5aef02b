import type { Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { STATE } from '../../tables/codes.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { OPEN } from '../shared/conditions.ts';

export const failedOrUncertainRuns = (db: Reader, dueAfter: Instant): Promise<Run[]> =>
  db.rows(
    runs,
    `select * from runs where ${OPEN} and deadline > ? and state in (${STATE.FAILED}, ${STATE.UNCERTAIN})`,
    [dueAfter],
  );
