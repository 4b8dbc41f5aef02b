import { at } from '@runledger/test-support/test-ledger';
import { openLedger } from './browser.ts';

const runOf = (cohort: string, time: string) => `rewards/${cohort}/${at(time)}`;

/**
 * Opens a ledger in which `dead` is rolled back, the rollback of `delayed` was withdrawn, and the
 * control `baseline` and `steady` are frozen because both missed the window of 12:05.
 */
export async function openDecidedLedger() {
  const ledger = await openLedger();
  const job = { name: 'rewards', experiment: 'loot', schedule: { every: '5m' }, grace: '2m' };
  const cohorts = ['baseline', 'steady', 'dead', 'delayed'];
  await ledger.define({ ...job, cohorts, onWidespread: 'ALERT' });
  await ledger.define({ name: 'rewards', control: 'baseline', onWidespread: 'FREEZE' });

  await ledger.advanceTo('12:00');
  for (const cohort of ['baseline', 'steady']) await ledger.complete({ job: 'rewards', cohort });
  await ledger.advanceTo('12:02');
  await ledger.decide();
  await ledger.advanceTo('12:06');
  await ledger.complete(
    { job: 'rewards', cohort: 'delayed', window: at('12:00') },
    { times: { sentAt: at('12:06'), startedAt: at('12:00'), finishedAt: at('12:01') } },
  );
  await ledger.complete({ job: 'rewards', cohort: 'delayed' });
  await ledger.advanceTo('12:07');
  await ledger.decide();
  await ledger.runLoopsOnce();

  const { job: found } = await ledger.gql('{ job(name: "rewards") { incident { id } } }');
  const pages = {
    overview: '/',
    job: '/jobs/rewards',
    experiment: '/experiments/loot',
    incident: `/incidents/${found.incident.id}`,
    withdrawn: `/runs/${runOf('delayed', '12:00')}`,
    control: `/runs/${runOf('baseline', '12:05')}`,
  };
  return { ledger, pages };
}
