import { RollBackDocument } from '../generated/graphql.ts';
import { steerCommand } from '../steer-command.ts';

export const rollbackCommand = steerCommand({
  name: 'rollback',
  description: 'Halt a cohort until it is resumed.',
  example: "rollback loyalty double-points --reason 'Points are granted twice.'",
  document: RollBackDocument,
});
