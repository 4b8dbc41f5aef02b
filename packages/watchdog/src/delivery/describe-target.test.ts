import { composeMessage } from './compose-message.ts';

const AT = '2026-06-01T12:01:00.000Z';
const NO_SUBJECT = { incident: null, outage: null, cohort: null, resume: null, target: null };
const WAITING = { since: '2026-06-01T12:00:00.000Z', pendingRollbacks: 0, pendingResumes: 0 };

const messageOf = (type: string, fields: object) =>
  composeMessage(
    { id: 'msg_1', type, at: AT, ...NO_SUBJECT, enforcement: [], ...fields },
    'https://ledger.test',
  );

const cohortMessage = (type: string, ...states: object[]) =>
  messageOf(type, {
    cohort: {
      ...{ experiment: 'loot', cohort: 'a', reason: 'Refunds.', actor: null },
      ...{ ending: null, runId: null, incidentId: null },
    },
    enforcement: states.map((state) => ({ ...WAITING, lastError: null, ...state })),
  });

const notice = (type: string, fields: object) =>
  messageOf(type, {
    target: {
      ...{ name: 'flags', experiment: 'loot', ...WAITING, cohorts: [] },
      ...{ lastError: null, alive: true, removed: false, ...fields },
    },
  });

it('says plainly that a cohort is rolled back only when every target has confirmed it', () => {
  const applied = { target: 'edge', state: 'APPLIED' };
  const failing = { target: 'flags', state: 'FAILING', pendingRollbacks: 1, lastError: 'Down.' };
  expect(cohortMessage('cohort.rolled_back', applied)).toMatchObject({
    title: 'loot: a is rolled back',
    lines: ['Reason: Refunds.'],
    data: { enforcement: [applied] },
  });
  expect(cohortMessage('cohort.rolled_back', applied, failing)).toMatchObject({
    title: 'loot: a is rolled back; rollback pending in flags',
    lines: [
      'flags may still serve 1 rolled-back cohort. Last error: Down.',
      'A change that stays unconfirmed for a minute gets its own alert.',
      'Reason: Refunds.',
    ],
  });
});

it('says that a resume is pending', () => {
  const pending = { target: 'flags', state: 'PENDING', pendingResumes: 1 };
  expect(cohortMessage('cohort.resumed', pending).title).toBe(
    'loot: a is resumed; resume pending in flags',
  );
});

it('opens and resolves one thread for a target that does not confirm', () => {
  const pending = { pendingRollbacks: 11, pendingResumes: 1, cohorts: ['a', 'b'], alive: false };
  const thread = { thread: 'target/flags/loot', labels: { target: 'flags', experiment: 'loot' } };
  expect(notice('target.unconfirmed', pending)).toMatchObject({
    ...thread,
    phase: 'firing',
    severity: 'critical',
    title: 'loot: flags has not confirmed 11 rollbacks and 1 resume after 1m',
    lines: [
      'flags may still serve 11 rolled-back cohorts.',
      'flags may still have 1 resumed cohort switched off.',
      'Cohorts: a, b, and 10 more.',
      'No running watchdog has this target in its configuration.',
    ],
  });
  expect(notice('target.confirmed', {})).toMatchObject({
    ...thread,
    phase: 'resolved',
    title: 'loot: flags has caught up, after 1m',
  });
  expect(notice('target.confirmed', { removed: true }).title).toMatch(
    /removed, without confirming/,
  );
});
