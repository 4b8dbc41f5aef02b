import { createContext, type ReactNode, use } from 'react';
import { useQuery } from '../api/use-query.ts';
import { ExperimentDocument } from '../generated/graphql.ts';

/** The name of the control cohort of the experiment that the page is about. */
export const ControlContext = createContext<string | null>(null);

interface Props {
  readonly experiment: string;
  readonly children: ReactNode;
}

/** Looks up an experiment's control, for a page that has not read the experiment itself. */
export function ControlProvider({ experiment, children }: Props): ReactNode {
  const { data } = useQuery(ExperimentDocument, { name: experiment }, 'slow');
  return <ControlContext value={data?.experiment?.control ?? null}>{children}</ControlContext>;
}

export function ControlTag({ cohort }: { cohort: string }): ReactNode {
  return use(ControlContext) === cohort && <span className="tag">the control</span>;
}
