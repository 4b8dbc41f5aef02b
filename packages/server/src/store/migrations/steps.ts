/** Copies a table that may be long, in batches. */
export interface Copy {
  /** What it copies, for the log. */
  readonly title: string;
  readonly table: string;
  /** An indexed integer column of `table`, by which it is split into batches. */
  readonly by: string;
  /** The statements that copy one batch, given the condition on the column `by` that selects it. */
  readonly statements: (range: string) => string[];
}

/** Statements that may take long. */
export interface Phase {
  readonly title: string;
  readonly run: readonly string[];
}

/** Refuses to go on unless two tables have as many rows. */
export interface Comparison {
  readonly sameCount: readonly [string, string];
}

export type Step = string | Copy | Phase | Comparison;

export interface Progress {
  readonly step: string;
  readonly done?: number;
  readonly total?: number;
}

export type Execute = (sql: string) => Promise<Record<string, unknown>[]>;

const ROWS_PER_BATCH = 20_000;

/** The statements that a step comes to on a database without rows. */
export function statementsOf(step: Step): readonly string[] {
  if (typeof step === 'string') return [step];
  return 'run' in step ? step.run : [];
}

async function countRows(execute: Execute, table: string, where = 'true'): Promise<number> {
  const [row] = await execute(`select count(*) as count from ${table} where ${where}`);
  return Number(row?.count);
}

async function copy(
  execute: Execute,
  { title, table, by, statements }: Copy,
  report: (progress: Progress) => void,
): Promise<void> {
  const total = await countRows(execute, table);
  for (let done = 0, after = -1; done < total;) {
    const [last] = await execute(
      `select ${by} as value from ${table} where ${by} > ${after}
       order by ${by} limit 1 offset ${ROWS_PER_BATCH - 1}`,
    );
    const through = Number(last?.value ?? Number.MAX_SAFE_INTEGER);
    const range = `between ${after + 1} and ${through}`;
    for (const sql of statements(range)) await execute(sql);
    done = last ? done + (await countRows(execute, table, `${by} ${range}`)) : total;
    after = through;
    report({ step: title, done, total });
  }
}

async function compare(execute: Execute, { sameCount: [from, to] }: Comparison): Promise<void> {
  const [expected, found] = [await countRows(execute, from), await countRows(execute, to)];
  if (found === expected) return;
  throw new Error(
    `The migration copied ${found} of the ${expected} rows of ${to}. The database was left as it was.`,
  );
}

export async function runStep(
  execute: Execute,
  step: Step,
  report: (progress: Progress) => void,
): Promise<void> {
  if (typeof step === 'string') await execute(step);
  else if ('sameCount' in step) await compare(execute, step);
  else if ('by' in step) await copy(execute, step, report);
  else {
    report({ step: step.title });
    for (const sql of step.run) await execute(sql);
  }
}
