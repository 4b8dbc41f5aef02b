// The model is the simulation's test oracle. The checks in `reality/` judge the ledger by what
// the workers really did, and the others check its guarantees against the traffic and the database.
// It imports none of the product's rules, so it cannot share their bugs.
import type { World } from '../world/world.ts';
import { checkAcknowledged } from './acknowledged.ts';
import type { CheckContext, Stage } from './check-context.ts';
import type { DatabaseReader, Snapshot } from './database-reader.ts';
import { checkDeadlines } from './deadlines.ts';
import { checkDecisions } from './decisions.ts';
import type { History } from './history.ts';
import { Inbox } from './inbox.ts';
import { checkNotifications } from './notifications.ts';
import { observeReports } from './observe-reports.ts';
import { checkOneRun } from './one-run.ts';
import { checkOperatorHolds } from './operator-holds.ts';
import { checkOutages } from './outages.ts';
import { checkPermission } from './permission.ts';
import { checkPlainWork } from './plain-work.ts';
import { checkAppliedOnce } from './reality/applied-once.ts';
import { checkFallbacks } from './reality/fallbacks.ts';
import { checkFalseRollbacks } from './reality/false-rollbacks.ts';
import { checkGates } from './reality/gates.ts';
import { checkLoneTrouble } from './reality/lone-trouble.ts';
import { checkMessages } from './reality/messages.ts';
import { RealOutages } from './reality/real-outages.ts';
import type { Reality } from './reality/reality.ts';
import { checkSharedTrouble } from './reality/shared-trouble.ts';
import { checkSuccesses } from './reality/successes.ts';
import { checkTargets } from './reality/targets.ts';
import { checkTrials } from './reality/trials.ts';
import { checkUpstream } from './reality/upstream.ts';
import { checkWithdrawals } from './reality/withdrawals.ts';
import { checkWithinDeadlines } from './reality/within-deadlines.ts';
import { checkResumes } from './resumes.ts';
import { checkRetention } from './retention.ts';
import { checkRollbacks } from './rollbacks.ts';
import { checkTenantData } from './tenant-data.ts';
import { WatchdogReads } from './watchdog-reads.ts';

const CHECKS = [
  checkSuccesses,
  checkMessages,
  checkAppliedOnce,
  checkFallbacks,
  checkTrials,
  checkTargets,
  checkGates,
  checkWithinDeadlines,
  checkAcknowledged,
  checkOneRun,
  checkDeadlines,
  checkDecisions,
  checkRollbacks,
  checkPermission,
  checkPlainWork,
  checkNotifications,
  checkTenantData,
  checkRetention,
  checkOutages,
  checkOperatorHolds,
  checkResumes,
  checkSharedTrouble,
  checkUpstream,
  checkLoneTrouble,
  checkWithdrawals,
  // This is last, because it waits for the conditions above that need no resume.
  checkFalseRollbacks,
];

/** Starts the checks. `findUnmet` returns the first `eventually` condition not yet met. */
export function startModel(
  world: World,
  database: DatabaseReader,
  history: History,
  reality: Reality,
) {
  const livenessChecks: Parameters<CheckContext['eventually']>[] = [];
  const context: CheckContext = {
    ...{ world, database, history, reality },
    inbox: new Inbox(world, database, history),
    watchdogReads: new WatchdogReads(world, database),
    realOutages: new RealOutages(world, history),
    check(condition, invariant, evidence) {
      if (!condition) world.recordViolation(invariant, JSON.stringify(evidence));
    },
    eventually: (...goal) => void livenessChecks.push(goal),
  };
  observeReports(context);
  for (const start of CHECKS) start(context);

  function findUnmet(stage: Stage, snapshot: Snapshot) {
    for (const [invariant, findCounterexample, its = 'in the end'] of livenessChecks) {
      const counterexample = its === stage ? findCounterexample(snapshot) : undefined;
      if (counterexample !== undefined)
        return { invariant, evidence: JSON.stringify(counterexample) };
    }
    return undefined;
  }
  return { findUnmet };
}
