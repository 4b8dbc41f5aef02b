import { ask } from '../api.ts';
import { LedgerTimeDocument } from '../generated/graphql.ts';
import { failed, type Finding, ok, PATIENCE } from './finding.ts';

const TOLERATED = 2000;

export async function checkClock(): Promise<Finding> {
  const askedAt = Date.now();
  const { now, status } = await ask(LedgerTimeDocument, {}, PATIENCE);
  if (status.standstill) return failed("The ledger's time stands still.", status.standstill);

  const ledgerTime = Date.parse(now);
  // The ledger read its clock between the question and the answer, so a slow answer is no skew.
  const ahead = askedAt - ledgerTime;
  const behind = ledgerTime - Date.now();
  const skew = Math.max(ahead, behind);

  if (skew <= TOLERATED) return ok(`This machine is within ${TOLERATED / 1000} s of the ledger.`);
  return failed(
    `This machine is ${Math.round(skew / 1000)} s ${ahead > 0 ? 'ahead of' : 'behind'} the ledger, so its jobs start outside their windows.`,
    'Turn on NTP ("timedatectl set-ntp true") here and on the machine of the ledger\'s database.',
  );
}
