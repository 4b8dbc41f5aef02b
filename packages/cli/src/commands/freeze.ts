import { FreezeDocument } from '../generated/graphql.ts';
import { steerCommand } from '../steer-command.ts';

export const freezeCommand = steerCommand({
  name: 'freeze',
  description: 'Keep a cohort from advancing until it is resumed. Its workers go on.',
  example: "freeze loyalty double-points --reason 'Refunds are up.'",
  document: FreezeDocument,
});
