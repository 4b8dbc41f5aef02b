import { numbered } from '@runledger/test-support/api-helpers';
import { describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { breakJob } from '../helpers/alerts.ts';
import { defineInline } from '../helpers/rules.ts';
import { refusal, removeJob } from '../helpers/sample-jobs.ts';

type Client = Pick<TestLedger, 'gql'>;

const job = (name: string, ...after: string[]) => ({ name, grace: '1m', after });

const refusalsOf = async (client: Client, define: object[], remove: string[] = []) =>
  (
    await client.gql(
      `mutation ($define: [JobInput!], $remove: [String!]) {
        applyJobs(input: { define: $define, remove: $remove }) { refusals { field message } } }`,
      { define, remove },
    )
  ).applyJobs.refusals.map(({ field, message }: any) => `${field}: ${message}`);

const read = async (client: Client, name: string) =>
  (await client.gql(`{ job(name: "${name}") { after upstream { name status } downstream } }`)).job;

describeLedger("a job's after", (open) => {
  test('a cycle is refused with its path, also one of a single job and one defined inline', async () => {
    const ledger = await open();
    await defineInline(ledger, job('a', 'c'));
    await ledger.define(job('b', 'a'));
    const cycle = refusal('BAD_USER_INPUT', 'cycle: "c" after "b" after "a" after "c"\\.$');
    await expect(ledger.define(job('c', 'b'))).rejects.toMatchObject(cycle);
    await expect(defineInline(ledger, job('c', 'b'))).rejects.toMatchObject(cycle);
    await expect(ledger.define(job('d', 'd'))).rejects.toThrow('cycle: "d" after "d".');
  });

  test('a batch is checked as it leaves the jobs, in any order', async () => {
    const ledger = await open();
    expect(await refusalsOf(ledger, [job('a', 'b'), job('b', 'a')])).toEqual([
      'after: after would make a cycle: "a" after "b" after "a".',
      'after: after would make a cycle: "b" after "a" after "b".',
    ]);
    expect(await refusalsOf(ledger, [job('b', 'a'), job('a')])).toEqual([]);
    expect(await refusalsOf(ledger, [job('a', 'b'), job('b')])).toEqual([]);
    expect(await refusalsOf(ledger, [job('c', 'a')], ['a'])).toEqual([
      'after: after names "a", which is removed.',
    ]);
    expect(await read(ledger, 'b')).toEqual({ after: [], upstream: [], downstream: ['a'] });
  });

  test('a removed job cannot come back into a cycle', async () => {
    const ledger = await open();
    await refusalsOf(ledger, [job('a'), job('b', 'a')]);
    await removeJob(ledger, 'b');
    await defineInline(ledger, job('c', 'b'));
    await ledger.define(job('a', 'c'));
    await expect(ledger.define({ name: 'b' })).rejects.toThrow('"b" after "a" after "c" after "b"');
  });

  test('an unknown name is refused, except inline, where the job shows it until it is defined', async () => {
    const ledger = await open();
    await ledger.define(job('snapshot'));
    await expect(ledger.define(job('mail', 'snapshto'))).rejects.toThrow(
      'after names "snapshto", but there is no such job. Did you mean "snapshot"?',
    );
    await defineInline(ledger, job('mail', 'import', 'snapshot'));
    await removeJob(ledger, 'snapshot');
    expect((await read(ledger, 'mail')).upstream).toEqual([
      { name: 'import', status: 'UNKNOWN' },
      { name: 'snapshot', status: 'REMOVED' },
    ]);
    await defineInline(ledger, job('import'));
    expect((await read(ledger, 'mail')).upstream[0].status).toBe('ACTIVE');
    expect((await ledger.define({ name: 'mail', grace: '2m' })).version).toBe(2);
  });

  test('it names at most 20 jobs', async () => {
    const ledger = await open();
    await defineInline(ledger, job('a', ...numbered(20)));
    await expect(defineInline(ledger, job('b', ...numbered(21)))).rejects.toThrow(
      'after may name at most 20 jobs, not 21.',
    );
  });

  test('a limited key neither sees, names nor drops the jobs that it does not cover', async () => {
    const ledger = await open();
    await refusalsOf(ledger, [job('my-a'), job('secret', 'my-a'), job('my-b', 'secret')]);
    const worker = await ledger.withKey('WORKER', ['my-*']);
    expect(await read(worker, 'my-b')).toEqual({ after: [], upstream: [], downstream: [] });
    expect((await read(worker, 'my-a')).downstream).toEqual([]);

    for (const name of ['secret', 'absent']) {
      const message = `This key does not cover the job "${name}".`;
      await expect(worker.define(job('my-c', name))).rejects.toThrow(message);
      expect(await refusalsOf(worker, [job('my-c', name)])).toEqual([`after: ${message}`]);
    }
    await expect(worker.define(job('my-a', 'my-b'))).rejects.toThrow(
      'cycle: "my-a" after "my-b" after … after "my-a".',
    );
    await worker.define(job('my-b', 'my-a'));
    expect((await read(ledger, 'my-b')).after).toEqual(['my-a', 'secret']);
  });

  test('startWithin and minDuration must be shorter than the grace, whichever of them changes', async () => {
    const ledger = await open();
    await ledger.define({ name: 'a', grace: '5m', startWithin: '2m' });
    await expect(ledger.define({ name: 'a', grace: '2m' })).rejects.toThrow(
      'startWithin (2m) must be shorter than grace (2m).',
    );
    expect(await refusalsOf(ledger, [{ name: 'a', minDuration: '6m' }])).toEqual([
      'minDuration: minDuration (6m) must be shorter than grace (5m).',
    ]);
  });

  test('a new upstream job and softer limits count as loosening, and their opposites do not', async () => {
    const ledger = await open();
    await refusalsOf(ledger, [job('x'), job('y')]);
    await ledger.define({
      name: 'a',
      grace: '7d',
      after: ['x'],
      startWithin: '2m',
      minDuration: '5s',
    });
    await breakJob(ledger, 'a');
    const worker = await ledger.withKey('WORKER');
    for (const [change, description] of [
      [{ after: ['y'] }, 'another job in after'],
      [{ startWithin: '3m' }, 'a longer startWithin'],
      [{ startWithin: null }, 'no startWithin'],
      [{ minDuration: '4s' }, 'a lower minDuration'],
      [{ minDuration: null }, 'a lower minDuration'],
    ] as const) {
      await expect(worker.define({ name: 'a', ...change })).rejects.toThrow(`(${description})`);
    }
    await worker.define({ name: 'a', after: [], startWithin: '1m', minDuration: '6s' });
  });
});
