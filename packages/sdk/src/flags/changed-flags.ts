import type { Gate } from '../gate.ts';
import { type Flag, FLAGS, keyOf } from './flags.ts';

/** What is known of one experiment. */
export interface View {
  gates: ReadonlyMap<string, Gate>;
  fresh: boolean;
}

/** The keys of the flags whose values differ between two views. */
export function changedFlags(experiment: string, before: View, after: View): string[] {
  const valueIn = ({ gates, fresh }: View, cohort: string, flag: Flag): boolean =>
    FLAGS[flag]({ signal: gates.get(cohort)?.signal, fresh });

  return [...new Set([...before.gates.keys(), ...after.gates.keys()])].flatMap((cohort) =>
    (Object.keys(FLAGS) as Flag[])
      .filter((flag) => valueIn(before, cohort, flag) !== valueIn(after, cohort, flag))
      .map((flag) => keyOf(experiment, cohort, flag)),
  );
}
