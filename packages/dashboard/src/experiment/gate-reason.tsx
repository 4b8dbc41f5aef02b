import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { runPath } from '../text/paths.ts';
import { Reason } from '../ui/reason.tsx';
import { Time } from '../ui/time.tsx';

const RUN_ID =
  /([\p{L}\p{M}\p{N}_.:-]+\/[\p{L}\p{M}\p{N}_.:-]+)\/(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)/u;

interface Props {
  readonly text: string;
  /** False where following a link would lose what the user has typed. */
  readonly linked?: boolean;
}

/** Shows a gate's reason. If it contains a run id, the id becomes a link to that run. */
export function GateReason({ text, linked = true }: Props): ReactNode {
  const match = RUN_ID.exec(text);
  const [id, name, window = ''] = match ?? [];
  if (!match || !id || Number.isNaN(Date.parse(window))) return <Reason text={text} />;
  const run = (
    <>
      {name} of <Time at={window} />
    </>
  );
  return (
    <bdi className="reason">
      {text.slice(0, match.index)}
      {linked ? <Link href={runPath(id)}>{run}</Link> : run}
      {text.slice(match.index + id.length)}
    </bdi>
  );
}
