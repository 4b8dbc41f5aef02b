import type { ReactNode } from 'react';
import { ApiError, request } from '../api/request.ts';
import { ResumeCohortsDocument } from '../generated/graphql.ts';
import { ActionButton } from './action-button.tsx';
import { reloadHolds, ResumeFields, type Selection } from './resume-fields.tsx';

async function resume(selection: Selection, reason: string, form: FormData): Promise<void> {
  const { experiment, cohort, incident } = selection;
  const asOf = form.get('asOf') as string | null;
  if (!asOf) throw new Error('The holds have not been read yet, so nothing was resumed.');
  const cohorts = cohort ? { cohorts: [cohort] } : incident ? { incident } : { all: true };
  const trial = form.get('how') === 'trial';
  try {
    await request(ResumeCohortsDocument, {
      input: { experiment, ...cohorts, trial, asOf, reason },
    });
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== 'CONFLICT') throw error;
    reloadHolds();
    // The ledger's message names the cohort, which may not be among the few that are listed.
    const message = error.message.replace('after asOf', 'while this dialog was open');
    throw new Error(`${message} Check the holds, and confirm again.`, { cause: error });
  }
}

function nameOf({ experiment, cohort, incident }: Selection): { verb: string; subject: string } {
  if (cohort) return { verb: 'Resume', subject: cohort };
  if (incident) return { verb: 'Resume cohorts', subject: `of incident ${incident}` };
  return { verb: 'Resume all', subject: `cohorts of ${experiment}` };
}

export function ResumeButton(selection: Selection): ReactNode {
  return (
    <ActionButton
      {...nameOf(selection)}
      description={`Applies to every freeze and rollback of ${selection.cohort ? 'this cohort' : 'these cohorts'} in ${selection.experiment}.`}
      fields={<ResumeFields {...selection} />}
      onConfirm={(reason, form) => resume(selection, reason, form)}
    />
  );
}
