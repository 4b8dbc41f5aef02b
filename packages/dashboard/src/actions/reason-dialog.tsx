import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { refreshAll } from '../api/live.ts';
import { useStore } from '../state/store.ts';
import { Notice } from '../ui/notice.tsx';
import { type Prompt, prompt } from './prompt.ts';

export function ReasonDialog(): ReactNode {
  const asked = useStore(prompt);
  return asked && <Dialog {...asked} />;
}

function Dialog({ verb, subject, effect, harsh, fields, act }: Prompt): ReactNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const [pending, setPending] = useState(false);
  const [refusal, setRefusal] = useState<string | null>(null);
  useEffect(() => dialog.current?.showModal(), []);

  async function submit(form: FormData): Promise<void> {
    const reason = (form.get('reason') as string).trim();
    if (!reason) {
      setRefusal('Give a reason.');
      return;
    }
    setPending(true);
    try {
      await act(reason, form);
      dialog.current?.close();
    } catch (error) {
      setRefusal((error as Error).message);
    }
    setPending(false);
    // Also after an error: an unanswered mutation may have been applied.
    refreshAll();
  }

  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={() => prompt.set(null)}>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          if (!pending) void submit(new FormData(event.currentTarget));
        }}
      >
        <h2 id={id}>
          {verb} {subject}
        </h2>
        <p className="muted">{effect}</p>
        {fields}
        <label>
          Reason, for the audit trail
          <textarea name="reason" rows={3} maxLength={2000} required />
        </label>
        {refusal && (
          <Notice tone="bad" role="alert">
            {refusal}
          </Notice>
        )}
        <div className="inline end">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button className={harsh ? 'primary harsh' : 'primary'} aria-disabled={pending}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
