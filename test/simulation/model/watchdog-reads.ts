import type { Process } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';
import type { DatabaseReader, Run } from './database-reader.ts';
import type { Exchange, SentRequest } from './events.ts';

/** The runs as they were when the server answered a watchdog's query for due runs. */
type Read = readonly Run[];

const isOperation = ({ body }: SentRequest, name: string) =>
  body.includes(`"operationName":"${name}"`);

/**
 * A watchdog chooses a finding and an action from the reply to one request, and records them with
 * another. The database can change in between, so this links each decision to the read behind it.
 */
export class WatchdogReads {
  /** The `RecordDecisions` requests that the server is handling, each with the read behind it. */
  private readonly inProgress = new Map<Exchange, Read>();

  constructor(world: World, database: DatabaseReader) {
    const byReply = new WeakMap<Exchange, Read>();
    const latestByWatchdog = new WeakMap<Process, Read>();
    const byRequest = new WeakMap<SentRequest, Read | undefined>();

    world.on('replySent', (exchange, { body }) => {
      this.inProgress.delete(exchange);
      if (!isOperation(exchange.request, 'DueRuns')) return;
      const due: { id: string }[] = JSON.parse(body).data?.dueRuns.runs ?? [];
      const runs = due.flatMap(({ id }) => database.run(id));
      byReply.set(exchange, runs);
    });
    world.on('replyReceived', (exchange) => {
      const read = byReply.get(exchange);
      if (read) latestByWatchdog.set(exchange.request.client, read);
    });
    world.on('requestSent', (request) => {
      if (isOperation(request, 'RecordDecisions'))
        byRequest.set(request, latestByWatchdog.get(request.client));
    });
    world.on('requestArrived', (exchange) => {
      const read = byRequest.get(exchange.request);
      if (read) this.inProgress.set(exchange, read);
    });
  }

  /**
   * The reads that a decision in the current commit may be based on. There is more than one only if
   * several requests to decide the run are at the server together.
   */
  of(runId: string) {
    return [...this.inProgress.values()].flat().filter(({ id }) => id === runId);
  }
}
