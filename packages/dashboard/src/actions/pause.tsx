import type { ReactNode } from 'react';
import { request } from '../api/request.ts';
import { EndPauseDocument, PauseJobsDocument } from '../generated/graphql.ts';
import { ledgerNow } from '../state/clock.ts';
import { DAY, HOUR, iso } from '../text/time.ts';
import { Action } from './action.tsx';

interface Props {
  readonly name: string;
  readonly pause: { id: string; jobs: string } | null;
}

/** Pauses a job, or ends the pause that it is under. */
export function PauseToggle({ job: { name, pause } }: { job: Props }): ReactNode {
  if (pause) {
    const reach = pause.jobs === name ? '' : ` This ends the pause of every job in ${pause.jobs}.`;
    return (
      <Action
        verb="Unpause"
        subject={pause.jobs}
        effect={`The windows that open from now on are owed again.${reach}`}
        act={(reason) => request(EndPauseDocument, { id: pause.id, reason })}
      />
    );
  }
  return (
    <Action
      verb="Pause"
      subject={name}
      effect="Its runs are excused meanwhile, and its gate says wait. Workers still run, and their reports are kept."
      fields={
        <label>
          Length
          <select name="length" defaultValue={HOUR}>
            <option value={HOUR}>1 hour</option>
            <option value={4 * HOUR}>4 hours</option>
            <option value={DAY}>1 day</option>
            <option value={7 * DAY}>7 days</option>
            <option value={0}>Until it is unpaused</option>
          </select>
        </label>
      }
      act={(reason, form) => {
        const length = Number(form.get('length'));
        const until = length > 0 ? iso(ledgerNow() + length) : null;
        return request(PauseJobsDocument, { input: { jobs: name, until, reason } });
      }}
    />
  );
}
