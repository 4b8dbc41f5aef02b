import { type ReactNode, useEffect, useState } from 'react';
import { nodesOf, request } from '../api/request.ts';
import { GateReason } from '../experiment/gate-reason.tsx';
import {
  CursorDocument,
  HoldsToResumeDocument,
  type HoldsToResumeQuery,
} from '../generated/graphql.ts';
import { createStore, useStore } from '../state/store.ts';
import { SIGNAL } from '../status/appearance.ts';
import { formatNumber, pluralise } from '../text/numbers.ts';
import { Notice } from '../ui/notice.tsx';
import { Age } from '../ui/time.tsx';

/** With neither `cohort` nor `incident`, it selects the whole experiment. */
export interface Selection {
  readonly experiment: string;
  readonly cohort?: string;
  readonly incident?: string;
}

type Held = NonNullable<HoldsToResumeQuery['experiment']>['held'];

interface Snapshot {
  readonly asOf: string;
  readonly held: Held;
}

const reloadCount = createStore(0);
export const reloadHolds = (): void => reloadCount.set(reloadCount.get() + 1);

/** The cursor is read first, so that every hold up to it is among those that are counted. */
async function readSnapshot(selection: Selection, signal: AbortSignal): Promise<Snapshot> {
  const { latestCursor } = await request(CursorDocument, {}, signal);
  const { experiment } = await request(HoldsToResumeDocument, selection, signal);
  if (!experiment) throw new Error(`No job belongs to ${selection.experiment} any more.`);
  return { asOf: latestCursor, held: experiment.held };
}

/** This does not refresh by itself, because a new hold must not join the list unnoticed. */
function useSnapshot({ experiment, cohort, incident }: Selection): Snapshot | Error | undefined {
  const [result, setResult] = useState<Snapshot | Error>();
  const reloads = useStore(reloadCount);
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    void readSnapshot({ experiment, cohort, incident }, signal)
      .catch((error: unknown) => error as Error)
      .then((value) => signal.aborted || setResult(value));
    return () => controller.abort();
  }, [experiment, cohort, incident, reloads]);
  return result;
}

function HoldList({ count, onTrial, cohorts }: Held): ReactNode {
  const listed = nodesOf(cohorts);
  if (count === 0) return <p>No hold is left to end.</p>;
  return (
    <ul className="holds-to-resume" aria-label="Holds">
      {listed.flatMap(({ name, holds }) =>
        holds.map(({ signal, since, actor, reason, trial, trialFailedAt }, index) => (
          <li key={`${name} ${index}`}>
            <span className="name">{name}</span>{' '}
            <span className="detail">
              {SIGNAL[signal].label} <Age at={since} /> by {actor}
              {trial && ' · on trial'}
              {trialFailedAt && (
                <>
                  {' '}
                  · trial failed <Age at={trialFailedAt} />
                </>
              )}
            </span>
            <p className="detail">
              <GateReason text={reason} linked={false} />
            </p>
          </li>
        )),
      )}
      {count > listed.length && (
        <li>
          The newest {listed.length} of {pluralise(count, 'cohort')}
          {onTrial > 0 && `, ${formatNumber(onTrial)} on trial`}.
        </li>
      )}
    </ul>
  );
}

/** Shows the holds as of one cursor, and asks whether to end them or to put them on trial. */
export function ResumeFields(selection: Selection): ReactNode {
  const snapshot = useSnapshot(selection);
  return (
    <>
      {snapshot === undefined && <p aria-busy>Reading the holds…</p>}
      {snapshot instanceof Error ? (
        <Notice
          tone="bad"
          action={
            <button type="button" onClick={reloadHolds}>
              Try again
            </button>
          }
        >
          {snapshot.message}
        </Notice>
      ) : (
        snapshot && (
          <>
            <HoldList {...snapshot.held} />
            <input type="hidden" name="asOf" value={snapshot.asOf} />
          </>
        )
      )}
      <fieldset className="choices">
        <legend>How</legend>
        <label>
          <input type="radio" name="how" value="now" defaultChecked />
          <span>
            <strong>Now.</strong> The holds end, the work runs, and the treatment is served at once.
          </span>
        </label>
        <label>
          <input type="radio" name="how" value="trial" />
          <span>
            <strong>After a trial.</strong> The work runs, with its real effects and in place of any
            fallback, but flags stay as they are. Enough on-time runs end a hold, and a breach ends
            the trial.
          </span>
        </label>
      </fieldset>
    </>
  );
}
