import type { ReactNode } from 'react';
import type { ShellQuery } from '../generated/graphql.ts';
import { Notice } from '../ui/notice.tsx';
import { Age } from '../ui/time.tsx';
import { TargetWarning } from './target-warning.tsx';

/** Shows a warning when a breach would not be decided, applied in a target, or announced. */
export function Warnings({
  shellData: { now, status, channels, targets },
}: {
  shellData: ShellQuery;
}): ReactNode {
  const deadChannels = channels.filter(({ alive }) => !alive).map(({ name }) => name);
  return (
    <>
      {status.standstill && (
        <Notice tone="bad">
          <strong>Time stands still.</strong> {status.standstill}
        </Notice>
      )}
      {!status.watchdogAlive && (
        <Notice tone="bad">
          <strong>No watchdog is alive.</strong> Breaches are not decided, and nothing is rolled
          back.{' '}
          {status.watchdogSeenAt && (
            <>
              The last one checked in <Age at={status.watchdogSeenAt} />.{' '}
            </>
          )}
          Start one with <code>runledger watch</code>.
        </Notice>
      )}
      {status.neglect && (
        <Notice tone="bad">
          <strong>A job is not watched.</strong> {status.neglect}
        </Notice>
      )}
      {targets.map((target) => (
        <TargetWarning key={target.name} target={target} now={now} />
      ))}
      {!status.hasChannel && (
        <Notice tone="warn">
          <strong>No channel is set up.</strong> Nobody is told of an incident. Give the watchdog a{' '}
          <code>RUNLEDGER_WEBHOOK_URL</code>, or channels in its config file.
        </Notice>
      )}
      {deadChannels.length > 0 && (
        <Notice tone="warn">
          <strong>
            {deadChannels.length === channels.length
              ? 'No channel is alive.'
              : 'Not every channel is alive.'}
          </strong>{' '}
          Messages wait until a watchdog serves {deadChannels.join(', ')}.
        </Notice>
      )}
    </>
  );
}
