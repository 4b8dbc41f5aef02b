import { isRefusal } from '../errors.ts';

/** Whether the ledger has judged the report itself, so that no other time or key would help. */
export const isFinal = (error: unknown): boolean =>
  isRefusal(error, 'BAD_USER_INPUT', 'NOT_FOUND', 'CONFLICT');
