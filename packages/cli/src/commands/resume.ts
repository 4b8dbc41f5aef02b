import { ResumeDocument } from '../generated/graphql.ts';
import { steerCommand } from '../steer-command.ts';

export const resumeCommand = steerCommand({
  name: 'resume',
  description: 'End every freeze and rollback of a cohort.',
  example: "resume loyalty double-points --reason 'Fixed in r42.'",
  document: ResumeDocument,
});
