import { readSource } from './source.ts';

export interface CohortNames {
  readonly cohorts: string[];
  /** A `catch` handler. If the ledger refused a name from a file, it adds the file and the line. */
  readonly rethrowWithLine: (error: Error) => never;
}

/** Joins the names from the command line and from files. In either list, `-` is standard input. */
export async function readCohortNames(
  given: readonly string[],
  files: readonly string[],
): Promise<CohortNames> {
  const paths = new Set([...files, ...given.filter((name) => name === '-')]);
  const sources = await Promise.all([...paths].map((path) => readSource(path)));
  const lines = sources.flatMap(({ file, text }) =>
    text
      .split('\n')
      .map((line, index) => ({ file, number: index + 1, name: line.trim() }))
      .filter(({ name }) => name !== ''),
  );
  return {
    cohorts: [...given.filter((name) => name !== '-'), ...lines.map(({ name }) => name)],
    rethrowWithLine(error) {
      const line = lines.find(({ name }) =>
        error.message.startsWith(`The name ${JSON.stringify(name)} `),
      );
      if (line) error.message = `${line.file}:${line.number}: ${error.message}`;
      throw error;
    },
  };
}
