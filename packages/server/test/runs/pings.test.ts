import { randomUUID } from 'node:crypto';
import { createApiClient } from '@runledger/test-support/api-client';
import { ADMIN_KEY, at, describeLedger } from '@runledger/test-support/test-ledger';
import { defineSync, syncId } from '../helpers/sample-jobs.ts';

describeLedger('ping URLs', (open) => {
  /** `sync` runs every five minutes with seven of grace, and it is 12:00. */
  async function withPings(job = {}, key = {}) {
    const ledger = await open();
    await defineSync(ledger, job);
    await ledger.advanceTo('12:00');
    const { secret, key: made } = await ledger.createKey({ name: 'cron', role: 'PING', ...key });
    const send = (path: string, init?: RequestInit, as = secret) =>
      fetch(`${ledger.url()}/ping/${as}/${path}`, init);
    async function ping(...args: Parameters<typeof send>) {
      const response = await send(...args);
      return `${response.status} ${await response.text()}`.trim();
    }
    const pingAt = (time: string, path: string) => ledger.advanceTo(time).then(() => ping(path));
    const healths = async () => (await ledger.runs()).map(({ health }) => health);
    return { ...ledger, secret, keyId: made.id, send, ping, pingAt, healths };
  }

  test('GET, HEAD and POST are each a success, and a body is thrown away', async () => {
    const ledger = await withPings();
    const response = await ledger.send('sync', {
      method: 'POST',
      body: 'tenant data '.repeat(200_000),
    });

    expect([response.status, await response.text()]).toEqual([200, 'OK']);
    expect(response.headers.get('access-control-allow-origin')).toBe('*');
    expect(response.headers.get('ping-body-limit')).toBe('1');
    expect([await ledger.ping('sync/'), await ledger.ping('sync/0', { method: 'HEAD' })]).toEqual([
      '200 OK',
      '200',
    ]);
    const run = await ledger.run(syncId('12:00'));
    expect([run.health, run.attempts.length]).toEqual(['ON_TIME', 3]);
    expect(JSON.stringify([run, await ledger.events()])).not.toContain('tenant');
  });

  test('an invalid ping gets the answer that Healthchecks gives, and records nothing', async () => {
    const ledger = await withPings({}, { jobs: ['s*'] });
    await ledger.define({ name: 'other', schedule: { every: '5m' }, grace: '1m' });
    const paths = [
      'sync?rid=7',
      'slip',
      'other',
      'sync/finish',
      'sync/stop',
      'sync/0/0',
      'sync?cohort=nobody',
      'sync/log',
    ];

    expect(await Promise.all(paths.map((path) => ledger.ping(path)))).toEqual([
      '400 invalid uuid format',
      ...Array(6).fill('404 not found'),
      '200 OK',
    ]);
    expect(await ledger.runs({ state: ['RUNNING', 'SUCCEEDED', 'FAILED'] })).toEqual([]);
  });

  test('only a live PING key works in a URL, and it works nowhere else', async () => {
    const ledger = await withPings({ experiment: 'loot' });
    const headers = { authorization: `Bearer ${ledger.secret}` };
    const worker = await ledger.withKey('WORKER');

    for (const key of [ADMIN_KEY, worker.key, 'guess'])
      expect(await ledger.ping('sync', {}, key)).toBe('404 not found');
    await expect(createApiClient(ledger.url, ledger.secret).gql('{ now }')).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
    expect(await (await fetch(`${ledger.url()}/gate/loot`, { headers })).json()).toMatchObject({
      signal: 'FREEZE',
    });

    await ledger.gql('mutation ($id: ID!) { revokeApiKey(id: $id) { id } }', { id: ledger.keyId });
    expect(await ledger.ping('sync')).toBe('404 not found');
  });

  test('a POST-only key refuses GET and HEAD, so a link preview is not a ping', async () => {
    const ledger = await withPings({}, { postOnly: true });
    expect([await ledger.ping('sync'), await ledger.ping('sync', { method: 'HEAD' })]).toEqual([
      '405 method not allowed',
      '405',
    ]);
    expect(await ledger.healths()).toEqual(['PENDING']);
    expect(await ledger.ping('sync', { method: 'POST' })).toBe('200 OK');
  });

  test('a failure or an exit status opens an incident with its code', async () => {
    const ledger = await withPings();
    await ledger.ping('sync/fail');
    await ledger.ping('sync/3');

    expect((await ledger.run(syncId('12:00'))).attempts).toMatchObject([
      { errorCode: 'FAIL' },
      { errorCode: 'EXIT_3' },
    ]);
    expect(await ledger.events({ types: ['INCIDENT_OPENED'] })).toHaveLength(1);
  });

  /** Sends each ping in turn, and resolves to the state and code of the attempt that it made. */
  async function outcomesOf(paths: string[]) {
    const ledger = await withPings();
    for (const path of paths) {
      const separator = path.includes('?') ? '&' : '?';
      expect(await ledger.ping(`sync${path}${separator}rid=${randomUUID()}`)).toBe('200 OK');
    }
    const { attempts } = await ledger.run(syncId('12:00'));
    return Object.fromEntries(
      paths.map((path, index) => [path, attempts[index].errorCode ?? attempts[index].state]),
    );
  }

  test.each([
    [
      'every exit status but 0 is a failure, and so is a signal',
      {
        '/-1': 'EXIT_-1',
        '/256': 'EXIT_256',
        '/3221225477': 'EXIT_3221225477',
        '/007': 'EXIT_7',
        '/TERM': 'SIGTERM',
        '/SIGKILL': 'SIGKILL',
        '/sigsegv': 'SIGSEGV',
        '/RTMIN+3': 'SIGRTMIN_3',
        '/00': 'SUCCEEDED',
      },
    ],
    [
      'the parameters of Uptime Kuma, Sentry and Cronitor are honoured',
      {
        '?status=down&msg=Broken': 'FAIL',
        '?status=DOWN': 'FAIL',
        '?status=error': 'FAIL',
        '?state=fail': 'FAIL',
        '?status_code=3': 'EXIT_3',
        '?status=in_progress': 'RUNNING',
        '?state=run': 'RUNNING',
        '?status=up&msg=OK&ping=': 'SUCCEEDED',
        '?status=ok': 'SUCCEEDED',
        '?state=ok': 'SUCCEEDED',
        '?state=complete&status_code=0': 'SUCCEEDED',
      },
    ],
    [
      'a ping that says several things is a failure if one of them is',
      {
        '/0?status=down': 'FAIL',
        '/start?state=fail': 'FAIL',
        '/fail?status_code=9': 'EXIT_9',
        '/2?state=fail': 'EXIT_2',
        '?state=complete&status_code=-9': 'EXIT_-9',
        '?state=fail&status_code=0': 'FAIL',
        '?status=up&status=down': 'FAIL',
      },
    ],
  ])('%s', async (_, outcomes) => {
    expect(await outcomesOf(Object.keys(outcomes))).toEqual(outcomes);
  });

  test('a value that is not understood, or is better than the path, is refused with what is accepted', async () => {
    const ledger = await withPings();
    const words = 'one of up, ok, complete, in_progress, run, down, error, fail.';
    const answers = {
      '?status=broken': `status must be ${words}`,
      '?status=': `status must be ${words}`,
      '?state=pause': `state must be ${words}`,
      '?status_code=1.5': "status_code must be a whole number or a signal's name.",
      '/fail?status=up': `status=up contradicts /fail. Leave one of them out. status may be ${words}`,
      '/start?state=complete': 'state=complete contradicts /start.',
      '/3?status_code=0': 'status_code=0 contradicts /3.',
      '/log?status=ok': 'status=ok contradicts /log.',
      '?count.rows=1,204': 'The count "rows" must be a number',
      '?count.rows=1e999': 'The count "rows" must be a finite number',
      '?count.=1': 'The name of a count must have',
      '?metric=412': 'metric must be a name and a number',
      '?revision=a%0Ab': 'revision must not contain control characters',
    };

    for (const [path, answer] of Object.entries(answers))
      expect(await ledger.ping(`sync${path}`)).toContain(`400 ${answer}`);
    expect((await ledger.run(syncId('12:00'))).attempts).toEqual([]);
  });

  test('a ping states its revision, snapshot and counts, also when it is a failure', async () => {
    const ledger = await withPings({ atLeast: { treated: 400 } });
    await ledger.ping('sync/1?count.treated=7&count.skipped=&revision=&snapshot=');
    await ledger.ping('sync/start?revision=v2&snapshot=users-41');
    await ledger.ping('sync?count.treated=%20412&metric=error_count:0&metric=duration:1.5');

    const run = await ledger.run(syncId('12:00'));
    expect(run).toMatchObject({ health: 'ON_TIME', revision: 'v2', snapshot: 'users-41' });
    expect(run.attempts.map(({ revision, counts }: any) => [revision, counts])).toEqual([
      [null, { treated: 7 }],
      ['v2', { treated: 412, error_count: 0, duration: 1.5 }],
    ]);
  });

  test('a success whose counts fall short opens an incident', async () => {
    const ledger = await withPings({ atLeast: { treated: 400 } });
    expect(await ledger.ping('sync?count.treated=399')).toBe('200 OK');

    expect(await ledger.run(syncId('12:00'))).toMatchObject({
      state: 'FAILED',
      errorCode: 'INCOMPLETE',
      counts: { treated: 399 },
    });
    expect(await ledger.events({ types: ['INCIDENT_OPENED'] })).toHaveLength(1);
  });

  test.each([
    ['without a rid', ''],
    ['with the same rid', `?rid=${randomUUID()}`],
  ])('a failure after a success %s opens an incident, until the next success', async (_, query) => {
    const ledger = await withPings();
    const incidentEvents = async () =>
      (await ledger.events({ types: ['INCIDENT_OPENED', 'INCIDENT_RESOLVED'] })).map(
        ({ type }) => type,
      );
    await ledger.ping(`sync${query}`);
    await ledger.pingAt('12:01', `sync/fail${query}`);
    expect([await ledger.healths(), await incidentEvents()]).toEqual([
      ['ON_TIME'],
      ['INCIDENT_OPENED'],
    ]);

    await ledger.pingAt('12:05', 'sync');
    expect(await incidentEvents()).toEqual(['INCIDENT_OPENED', 'INCIDENT_RESOLVED']);
  });

  test('a start holds no lease: it neither lapses nor keeps guarded work out', async () => {
    const ledger = await withPings();
    await ledger.ping('sync/start');
    await ledger.advanceTo('12:04');

    expect(await ledger.run(syncId('12:00'))).toMatchObject({ state: 'RUNNING' });
    expect(await ledger.start('sync')).toMatchObject({ status: 'STARTED' });
  });

  test('a rid keeps a finish with its start, and makes a repeat harmless', async () => {
    const ledger = await withPings();
    const [first, second] = [randomUUID(), randomUUID()];
    await ledger.ping(`sync/start?rid=${first}`);
    await ledger.pingAt('12:05', `sync/start?rid=${second}`);
    await ledger.pingAt('12:06', `sync?rid=${first.toUpperCase()}`);
    await ledger.ping(`sync?rid=${first}`);

    expect(await ledger.runs()).toMatchObject([
      { health: 'ON_TIME', attempts: [{ duration: '6m' }] },
      { state: 'RUNNING' },
    ]);
  });

  test('without a rid, finishes go to the latest start first, also past the next window', async () => {
    const ledger = await withPings();
    await ledger.ping('sync/start');
    await ledger.pingAt('12:05', 'sync/start');
    await ledger.pingAt('12:06', 'sync');
    expect(await ledger.healths()).toEqual(['PENDING', 'ON_TIME']);
    await ledger.ping('sync');
    expect(await ledger.healths()).toEqual(['ON_TIME', 'ON_TIME']);
  });

  test('a run that died is not finished by a later one', async () => {
    const ledger = await withPings();
    await ledger.ping('sync/start');
    await ledger.pingAt('12:05', 'sync/start');
    await ledger.pingAt('12:06', 'sync');
    await ledger.pingAt('12:10', 'sync');
    expect(await ledger.healths()).toEqual(['OVERDUE', 'ON_TIME', 'ON_TIME']);
  });

  test('a success long after a start that crashed counts for the current window', async () => {
    const ledger = await withPings();
    await ledger.ping('sync/start');
    await ledger.pingAt('12:15', 'sync');

    expect(await ledger.run(syncId('12:00'))).toMatchObject({ state: 'RUNNING' });
    expect(await ledger.run(syncId('12:15'))).toMatchObject({ health: 'ON_TIME' });
  });

  test('a finish after its deadline belongs to its start while no later window has opened', async () => {
    const ledger = await withPings({ grace: '1m' });
    await ledger.ping('sync/start');
    await ledger.pingAt('12:03', 'sync');

    expect(await ledger.runs()).toMatchObject([{ health: 'LATE', attempts: [{ duration: '3m' }] }]);
  });

  test('a ping names its cohort and window, and is recorded even for a cohort that is rolled back', async () => {
    const ledger = await withPings({ cohorts: ['a', 'b'], experiment: 'loot' });
    await ledger.rollBack('loot', 'b');
    await ledger.advanceTo('12:06');

    expect(await ledger.ping('sync')).toMatch(/^400 cohort is required/);
    for (const signal of ['/start', '']) {
      expect(await ledger.ping(`sync${signal}?cohort=b&window=2026-06-01T14:00:00+02:00`)).toBe(
        '200 OK',
      );
    }
    expect(await ledger.run(syncId('12:00', 'b'))).toMatchObject({
      state: 'SUCCEEDED',
      attempts: [{ number: 1 }],
    });
  });

  test('a success is stored whatever window it names, and for a cohort that was removed', async () => {
    const ledger = await withPings({ cohorts: ['a', 'b'] });
    await ledger.define({ name: 'sync', cohorts: ['a'] });

    expect(await ledger.ping('sync?cohort=a&window=2026-06-01T13:00:00Z')).toBe('200 OK');
    expect(await ledger.ping('sync?cohort=b')).toBe('200 OK');
    for (const cohort of ['a', 'b']) {
      expect(await ledger.run(syncId('12:00', cohort))).toMatchObject({ state: 'SUCCEEDED' });
    }
  });

  test('a success after a hundred failures is not lost', async () => {
    const ledger = await withPings();
    await Promise.all(Array.from({ length: 101 }, () => ledger.ping('sync/1')));
    expect((await ledger.run(syncId('12:00'))).attempts.length).toBeGreaterThanOrEqual(99);
    expect([await ledger.ping('sync'), await ledger.healths()]).toEqual(['200 OK', ['ON_TIME']]);
  });

  test('a start for a removed cohort says that it was removed', async () => {
    const ledger = await withPings({ cohorts: ['a', 'b'] });
    await defineSync(ledger, { cohorts: ['a'] });
    expect(await ledger.ping('sync/start?cohort=b')).toMatch(/^404 The cohort "b" was removed/);
    expect(await ledger.ping('sync/start?cohort=typo')).toBe('404 not found');
  });

  test('of simultaneous pings with create=1, only the one that made the job gets 201', async () => {
    const ledger = await withPings();
    const answers = await Promise.all(Array.from({ length: 8 }, () => ledger.ping('new?create=1')));
    expect(answers.sort()).toEqual([...Array(7).fill('200 OK'), '201 Created']);
  });

  test('create=1 makes a missing job, owed within a day with an hour of grace, and changes no other', async () => {
    const ledger = await withPings();
    const answers = [
      await ledger.ping('new?create=1'),
      await ledger.ping('new?create=1'),
      await ledger.ping('sync?create=1'),
    ];
    const jobs = await ledger.gql(
      '{ new: job(name: "new") { grace nextWindows(count: 1) schedule { within } } sync: job(name: "sync") { version } }',
    );

    expect(answers).toEqual(['201 Created', '200 OK', '200 OK']);
    expect(jobs).toEqual({
      new: { grace: '1h', nextWindows: [at('2026-06-02T12:00Z')], schedule: { within: '1d' } },
      sync: { version: 1 },
    });
  });
});
