import { LedgerUnavailableError } from '@runledger/sdk';
import { ask } from '../api.ts';
import { messageOf } from '../failure.ts';
import { type Role, ViewerDocument } from '../generated/graphql.ts';
import { failed, type Finding, ok, PATIENCE } from './finding.ts';

const POWERS: Partial<Record<Role, string>> = {
  READER: 'can read, but not report runs',
  WORKER: 'can report runs and define jobs',
  WATCHDOG: 'can decide and deliver, but not report runs',
  ADMIN: 'can do everything, so keep it from workers',
};

export async function checkKey(): Promise<Finding> {
  try {
    const { name, role, jobs } = (await ask(ViewerDocument, {}, PATIENCE)).viewer;
    const powers = POWERS[role] ? `, and ${POWERS[role]}` : '';
    const limit = jobs ? ` It is limited to ${jobs.join(', ')}.` : '';
    return ok(`"${name}" has the role ${role}${powers}.${limit}`);
  } catch (error) {
    return failed(
      messageOf(error),
      error instanceof LedgerUnavailableError
        ? "Keys are kept in the database: read the server's log."
        : 'Set RUNLEDGER_KEY to a live key. An admin makes one with "runledger keys create <name> --role worker".',
    );
  }
}
