// Types the GraphQL operations of one package against the server's schema:
//
//   node scripts/generate-operations.js <package folder>
//
// Reads <folder>/src/**/*.graphql and writes <folder>/src/generated/graphql.ts, where the operation
// `StartRun` becomes `StartRunDocument`.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { preset } from '@graphql-codegen/client-preset';
import { codegen } from '@graphql-codegen/core';
import { buildASTSchema, parse, Source } from 'graphql';

function read(location) {
  const rawSDL = readFileSync(location, 'utf8');
  return { location, rawSDL, document: parse(new Source(rawSDL, location)) };
}

const source = resolve(process.argv[2] ?? '.', 'src');
const schema = read(join(import.meta.dirname, '../packages/server/schema.graphql')).document;
const documents = readdirSync(source, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.graphql'))
  .sort()
  .map((path) => read(join(source, path)));

const outputs = await preset.buildGeneratesSection({
  baseOutputDir: `${source}/generated/`,
  schema,
  schemaAst: buildASTSchema(schema),
  documents,
  plugins: [],
  pluginMap: {},
  presetConfig: { fragmentMasking: false },
  config: {
    useTypeImports: true,
    enumType: 'string-literal',
    scalars: {
      ID: 'string',
      DateTime: { input: 'Date | string', output: 'string' },
      Duration: 'string',
      Counts: 'Record<string, number>',
    },
  },
});

// The preset's other files serve operations that are written inside TypeScript.
for (const output of outputs.filter(({ filename }) => filename.endsWith('/graphql.ts'))) {
  mkdirSync(dirname(output.filename), { recursive: true });
  writeFileSync(output.filename, `${await codegen(output)}\n`);
}
