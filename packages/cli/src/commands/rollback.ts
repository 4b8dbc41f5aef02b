import { cohortCommand } from '../cohort-command.ts';
import { RollBackDocument } from '../generated/graphql.ts';

export const rollbackCommand = cohortCommand({
  name: 'rollback',
  description: 'Halt a cohort until it is resumed.',
  example: "rollback loyalty double-points --reason 'Points are granted twice.'",
  document: RollBackDocument,
  change: 'rollback',
});
