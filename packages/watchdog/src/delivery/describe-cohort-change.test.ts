import { describeCohortChange, describeResume } from './describe-cohort-change.ts';

const URL = 'https://ledger.example';
const RUN = 'rewards/b/2026-06-01T12:05:00.000Z';

const messageOf = (fields: object) =>
  describeCohortChange(
    'cohort.resumed',
    {
      ...{ experiment: 'loot', cohort: 'b', reason: 'Fine.', actor: null },
      ...{ ending: null, runId: null, incidentId: null },
      ...fields,
    },
    URL,
  );

test.each([
  ['RESUMED', 'loot: b is resumed'],
  ['TRIAL_PASSED', 'loot: b has passed its trial, and is resumed'],
  ['CLEARED', 'loot: b is no longer frozen'],
  ['WITHDRAWN', 'loot: b is no longer frozen or rolled back'],
])('the ending %s has the title "%s"', (ending, title) => {
  expect(messageOf({ ending })).toMatchObject({ title, phase: 'resolved', data: { ending } });
});

test.each([
  [{ runId: RUN, incidentId: '12' }, '/incidents/12'],
  [{ runId: RUN }, `/runs/${RUN}`],
  [{}, '/experiments/loot?cohort=b'],
])('a change with %j links to %s', (cause, path) => {
  expect(messageOf(cause).link).toBe(URL + path);
});

test('one message counts the resumed cohorts, names the first, and pages nobody', () => {
  const resume = { experiment: 'loot', cohortCount: 200, cohorts: ['a', 'b'], trial: false };
  expect(
    describeResume('msg_1', { ...resume, reason: 'Fixed.', actor: 'admin' }, URL),
  ).toMatchObject({
    title: 'loot: 200 cohorts resumed',
    lines: ['Cohorts: a, b, and 198 more.', 'Reason: Fixed.', 'By: admin'],
    phase: 'resolved',
  });
});
