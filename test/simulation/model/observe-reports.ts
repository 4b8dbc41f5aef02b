import type { Process } from '../world/scheduler.ts';
import type { CheckContext } from './check-context.ts';
import type { Exchange, Receipt, Report, SentRequest } from './events.ts';
import { isShort } from './reality/counts.ts';

const KIND_BY_OPERATION: Record<string, Report['kind']> = {
  StartRun: 'start',
  RenewLease: 'renew',
  CompleteRun: 'complete',
  FailRun: 'fail',
  TimeOutRun: 'timeOut',
  SkipRun: 'skip',
  CancelStart: 'cancel',
};

type Arrival = Pick<Report, 'arrivedAt' | 'earliestArrival'>;

/** A request has one report or a batch of them. */
function parseReports({ client, body, sentAt }: SentRequest, arrival: Arrival): Report[] {
  const { operationName, variables } = JSON.parse(body);
  const batch: object[] = variables.reports ?? [
    { [KIND_BY_OPERATION[operationName]!]: variables.input },
  ];
  return batch.map((item) => {
    const [kind, { run, attemptKey, counts, times }] = Object.entries(item)[0]!;
    return {
      ...{ kind: kind as Report['kind'], sender: client, sentAt, ...arrival },
      ...{ job: run.job, cohort: run.cohort, key: attemptKey, isShort: isShort(counts) },
      serial: counts?.serial,
      startedAt:
        times?.startedAt && sentAt - Date.parse(times.sentAt) + Date.parse(times.startedAt),
    };
  });
}

/** Each script that pings is a process of its own, so its start identifies the work. */
function parsePing({ client, url, sentAt }: SentRequest, arrival: Arrival): Report {
  const { pathname, searchParams } = new URL(url);
  const [job, suffix = '0'] = pathname.split('/').slice(3);
  return {
    ...{ sender: client, sentAt, ...arrival, startedAt: client.startedAt },
    ...{ job: job!, cohort: searchParams.get('cohort')!, key: undefined, isShort: false },
    kind: ({ start: 'start', 0: 'complete' } as const)[suffix] ?? 'fail',
  };
}

/** Has one item for each report, which is undefined if the report was refused. */
function parseReceipts(reply: string): (Receipt | undefined)[] {
  const { data } = JSON.parse(reply);
  if (!data) return [];
  const { reportRuns, run, startRun: start, renewLease: lease } = data;
  const results: any[] = reportRuns ?? [{ run: run ?? start?.run, start, lease }];
  return results.map((result) =>
    result.error
      ? undefined
      : {
          runId: result.run?.id,
          status: result.start?.status,
          held: result.lease?.held,
          halted: result.lease?.halted ?? result.start?.status === 'HALTED',
        },
  );
}

/** Emits an event for each worker report in the network traffic, and for the ledger's reply to it. */
export function observeReports({ world, history }: CheckContext) {
  const reports = new WeakMap<Exchange, Report[]>();
  const acknowledged = new WeakMap<Exchange, [Report, Receipt][]>();
  const isPing = ({ request }: Exchange) => request.url.includes('/ping/');
  const lastCommits = new WeakMap<Process, number>();

  world.on('committed', () => lastCommits.set(world.scheduler.current!, history.now));
  world.on('requestArrived', (exchange) => {
    const { request } = exchange;
    // While the clock is behind, a server knows the ledger's time only as of its own last commit.
    const arrival = {
      arrivedAt: Math.max(history.now, Date.now()),
      earliestArrival: Math.max(lastCommits.get(world.scheduler.current!) ?? 0, Date.now()),
    };
    if (isPing(exchange)) reports.set(exchange, [parsePing(request, arrival)]);
    else if (request.body.includes('"attemptKey"'))
      reports.set(exchange, parseReports(request, arrival));
    for (const report of reports.get(exchange) ?? []) world.emit('reportArrived', report);
  });

  world.on('replySent', (exchange, { status, body }) => {
    const sent = reports.get(exchange);
    if (!sent) return;
    const receipts = isPing(exchange) ? [status < 300 ? {} : undefined] : parseReceipts(body);
    const pairs = sent.flatMap((report, index): [Report, Receipt][] =>
      receipts[index] ? [[report, receipts[index]]] : [],
    );
    acknowledged.set(exchange, pairs);
    for (const pair of pairs) world.emit('reportAcknowledged', ...pair);
  });

  world.on('replyReceived', (exchange) => {
    for (const pair of acknowledged.get(exchange) ?? []) world.emit('receiptReceived', ...pair);
  });
}
