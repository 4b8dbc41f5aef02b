import type { Process } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';
import type { Hold } from './database-reader.ts';
import type { Exchange } from './events.ts';

/** A request from the operator that changes holds. */
export interface Command {
  readonly name: 'rollBack' | 'freeze' | 'resume' | 'trial';
  readonly experiment: string;
  /** Undefined if it leaves the choice of cohorts to the ledger. */
  readonly cohorts: readonly string[] | undefined;
  readonly isBulk: boolean;
  readonly asOf: string | undefined;
}

type Subject = Pick<Hold, 'experiment' | 'cohort'>;

const MUTATION = /\b(rollBack|freeze|resume)Cohorts?\(/;

export function commandIn({ request: { client, body } }: Exchange): Command | undefined {
  const name = client.machine.name === 'operator' ? MUTATION.exec(body)?.[1] : undefined;
  if (!name) return undefined;
  const { variables } = JSON.parse(body);
  const { experiment, cohort, cohorts, trial, asOf } = variables.input ?? variables;
  return {
    ...{ experiment, asOf, isBulk: !cohort },
    name: trial ? 'trial' : (name as Command['name']),
    cohorts: cohort ? [cohort] : cohorts,
  };
}

export const mayConcern = (command: Command, { experiment, cohort }: Subject) =>
  command.experiment === experiment && (command.cohorts?.includes(cohort) ?? true);

/** The commands that a server has received and has yet to answer. A commit may include any of them. */
export class OperatorCommands {
  private readonly unanswered = new Map<Exchange, { command: Command; server: Process }>();

  constructor(private readonly world: World) {
    world.on('requestArrived', (exchange) => {
      const command = commandIn(exchange);
      if (command) this.unanswered.set(exchange, { command, server: world.scheduler.current! });
    });
    world.on('replySent', (exchange) => this.unanswered.delete(exchange));
  }

  /** Those at the server that is committing. */
  inProgressFor(subject: Subject) {
    return [...this.unanswered.values()].flatMap(({ command, server }) =>
      server === this.world.scheduler.current && mayConcern(command, subject) ? command : [],
    );
  }
}
