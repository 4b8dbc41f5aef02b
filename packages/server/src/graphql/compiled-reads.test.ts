import { jest } from '@jest/globals';
import { buildSchema, execute, parse } from 'graphql';
import { executeRead } from './compiled-reads.ts';
import { ResponseSize } from './limits/response-size.ts';

const schema = buildSchema('type Query { name(length: Int): String!, self: Query }');
schema.getQueryType()!.getFields().name!.resolve = ({ name }, { length }, { responseSize }) =>
  responseSize.add(name?.repeat(length ?? 1), 0);

const LARGE = 100_000;
const QUERY = 'query ($length: Int) { ...Name } fragment Name on Query { name(length: $length) }';

function readerOf(query: string) {
  const document = parse(query);
  return async (length: unknown, rootValues: object[] = [{ name: 'a' }]) => {
    const contextValue: any = { responseSize: new ResponseSize() };
    const read = { schema, document, contextValue, variableValues: { length } };
    const interpret = jest.fn(execute);
    const results = await executeRead(read, rootValues, interpret);
    return {
      json: JSON.stringify(results),
      bytes: contextValue.responseSize.bytes,
      isCompiled: interpret.mock.calls.length === 0,
    };
  };
}

test('an operation is compiled after a large response, and then gives the same results', async () => {
  const read = readerOf(QUERY);
  const readTwo = () => read(2, [{ name: 'a' }, { name: 'b' }]);
  const interpreted = await readTwo();
  expect(await readTwo()).toEqual({ ...interpreted, isCompiled: false });
  await read(LARGE);
  expect(await readTwo()).toEqual({ ...interpreted, isCompiled: true });
});

test.each([
  ['an invalid variable', '2', [{ name: 'a' }]],
  ['a field that fails', 2, [{ name: 'a' }, {}]],
])('%s gives the same error once the operation is compiled', async (_, length, rootValues) => {
  const read = readerOf(QUERY);
  const interpreted = await read(length, rootValues);
  expect(interpreted.json).toContain('errors');
  await read(LARGE);
  expect(await read(length, rootValues)).toEqual(interpreted);
});

const doubling = Array.from(
  { length: 30 },
  (_, level) =>
    `fragment F${level} on Query { self { ...F${level + 1} } self { ...F${level + 1} } }`,
);

test.each([
  ['an alias', QUERY.replace('{ name', '{ other: name')],
  [
    'fragments that double its size 30 times',
    `${QUERY.replace('...Name', '...Name ...F0')} ${doubling.join(' ')} fragment F30 on Query { name }`,
  ],
])('an operation with %s is never compiled', async (_, query) => {
  const read = readerOf(query);
  await read(LARGE);
  expect(await read(1)).toMatchObject({ isCompiled: false });
});
