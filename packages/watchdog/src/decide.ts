import type { Contact } from './contact.ts';
import { evaluate } from './evaluate.ts';
import { DueRunsDocument, RecordDecisionsDocument } from './generated/graphql.ts';
import type { Log } from './surroundings.ts';

const PAGE = 500;
/** Evidence changed under every decision. Asking again at once could spin. */
const AFTER_STALE = 100;

/** Decides one page of breaches, and resolves to the milliseconds until more may be due. */
export async function decide(contact: Contact, log: Log): Promise<number> {
  await contact.checkIn();
  const { now, nextDeadline, runs } = (await contact.request(DueRunsDocument, { first: PAGE }))
    .dueRuns;
  if (runs.length === 0) {
    return nextDeadline === null ? Infinity : Date.parse(nextDeadline) - Date.parse(now);
  }

  const judged = runs.flatMap((run) => {
    const verdict = evaluate(run, now);
    return verdict ? [{ run, verdict }] : [];
  });
  const decisions = judged.map(({ run, verdict }) => ({
    runId: run.id,
    runVersion: run.version,
    ...verdict,
  }));
  await contact.checkIn();
  const { recordDecisions } = await contact.request(RecordDecisionsDocument, { decisions });

  for (const [index, { run, verdict }] of judged.entries()) {
    const status = recordDecisions[index]?.status;
    const fields = {
      run: run.id,
      state: run.state,
      ageMs: Date.parse(now) - Date.parse(run.window),
      overdueMs: Date.parse(now) - Date.parse(run.deadline),
      ...verdict,
      enforced: run.policy.mode === 'ENFORCE',
      status,
    };
    if (status === 'RECORDED') log.warn(fields, 'decision recorded');
    else log.info(fields, 'decision not recorded');
  }
  const progress = recordDecisions.some(
    ({ status }) => status === 'RECORDED' || status === 'DUPLICATE',
  );
  return progress ? 0 : AFTER_STALE;
}
