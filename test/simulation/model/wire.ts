import type { Exchange, Report } from './happenings.ts';
import type { Model } from './model.ts';

const KINDS: Record<string, Report['kind']> = {
  StartRun: 'start',
  RenewLease: 'renew',
  CompleteRun: 'complete',
  FailRun: 'fail',
  TimeOutRun: 'timeOut',
  SkipRun: 'skip',
};

/** A request has one report or a batch of them. */
function reportsIn({ body }: Exchange, arrivedAt: number): Report[] {
  const { operationName, variables } = JSON.parse(body);
  const batch: object[] = variables.reports ?? [{ [KINDS[operationName]!]: variables.input }];
  return batch.map((item) => {
    const [kind, { run, attemptKey }] = Object.entries(item)[0]!;
    const { job, cohort, window } = run;
    return { kind: kind as Report['kind'], job, cohort, window, key: attemptKey, arrivedAt };
  });
}

function answersIn(reply: string): any[] {
  const { data, errors } = JSON.parse(reply);
  if (!data) return [{ error: errors[0].extensions }];
  const { reportRuns, run, startRun: start, renewLease: lease } = data;
  return reportRuns ?? [{ run: run ?? start?.run, start, lease }];
}

/** Picks workers' reports, and the ledger's answers to them, out of the traffic. */
export function tapWire({ world, history }: Model) {
  const reports = new WeakMap<Exchange, Report[]>();

  world.on('arrived', (exchange) => {
    if (!exchange.body.includes('"attemptKey"')) return;
    reports.set(exchange, reportsIn(exchange, Math.max(history.now, Date.now())));
    for (const report of reports.get(exchange)!) world.emit('heard', report);
  });

  world.on('answered', (exchange, reply) => {
    const asked = reports.get(exchange);
    if (!asked) return;
    for (const [index, { error, run, start, lease }] of answersIn(reply).entries()) {
      const answer = { runId: run?.id, status: start?.status, held: lease?.held };
      if (error) world.emit('refused', asked[index]!, error.code);
      else world.emit('acknowledged', asked[index]!, answer);
    }
  });
}
