import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { buildSchema, parse, validate } from 'graphql';
import ts from 'typescript';

const PAGES = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
);
const FENCE = /^( *)```(\w+).*\n([^]*?)^\1```/gm;

/** A snippet may use what the SDK exports without importing it again. */
const SDK_NAMES = Object.keys(await import('@runledger/sdk'));
const GLOBALS = [
  ...SDK_NAMES.map((name) => `declare const ${name}: typeof import('@runledger/sdk').${name};`),
  `declare const ledger: import('@runledger/sdk').Ledger;`,
].join('\n');

/** "Cannot find name", in its three forms: the reader's own functions and values. */
const UNDECLARED = [2304, 2552, 18004];

interface Snippet {
  page: string;
  line: number;
  code: string;
}

const snippetsIn = (...languages: string[]): Snippet[] =>
  PAGES.flatMap((page) => {
    const text = readFileSync(page, 'utf8');
    return [...text.matchAll(FENCE)]
      .filter(([, , language]) => languages.includes(language!))
      .map(({ index, 3: code }) => ({
        page,
        line: text.slice(0, index).split('\n').length + 1,
        code: code!,
      }));
  });

/** Each is a module at the root of the repository, where imports find the built packages. */
function typeErrors(snippets: Snippet[]) {
  const modules = new Map(snippets.map((snippet, n) => [resolve(`snippet-${n}.mts`), snippet]));
  const globals = resolve('snippet-globals.d.ts');
  const options = {
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    lib: ['lib.es2023.d.ts', 'lib.esnext.disposable.d.ts'],
    types: ['node', 'jest'],
    strict: true,
    // A callback that is given to an undeclared function has no types.
    noImplicitAny: false,
    skipLibCheck: true,
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) =>
    path === globals ? GLOBALS : (modules.get(path)?.code ?? ts.sys.readFile(path));
  const program = ts.createProgram([globals, ...modules.keys()], options, host);

  return [...modules].flatMap(([path, { page, line }]) => {
    const file = program.getSourceFile(path)!;
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]
      .map(({ code, start = 0, messageText }) => ({
        code,
        at: `${page}:${line + file.getLineAndCharacterOfPosition(start).line}`,
        message: ts.flattenDiagnosticMessageText(messageText, ' '),
      }))
      .filter(({ code }) => !UNDECLARED.includes(code))
      .map(({ at, message }) => `${at} ${message}`);
  });
}

describe('the JavaScript and TypeScript in the docs', () => {
  const snippets = snippetsIn('js', 'javascript', 'ts', 'typescript');
  const mistakes = [
    "import { reprot } from '@runledger/sdk';",
    "import { watch } from 'runledger/no-such-entry';",
    "await report({ job: 'backup', graze: '5m' }, backUp);",
    "await ledger.defineJob({ name: 'backup', grace: 5 });",
    "await report('backup', (run) => run.counts({ files: 1 }));",
    "await report('backup', backUp;",
  ].map((code, line) => ({ page: 'mistake', line, code }));

  let errors: string[];
  beforeAll(() => void (errors = typeErrors([...snippets, ...mistakes])), 120_000);

  it('fits the types of the built packages', () => {
    expect(snippets).not.toEqual([]);
    expect(errors.filter((error) => !error.startsWith('mistake'))).toEqual([]);
  });

  it.each(mistakes)('would not pass with $code', ({ line }) => {
    expect(errors).toContainEqual(expect.stringMatching(`^mistake:${line} `));
  });
});

describe('the GraphQL in the docs', () => {
  const schema = buildSchema(readFileSync('packages/server/schema.graphql', 'utf8'));

  it.each(snippetsIn('graphql', 'gql'))('fits the schema at $page:$line', ({ code }) => {
    expect(validate(schema, parse(code))).toEqual([]);
  });
});
