import type { MessageType } from '../channels/channel.ts';
import type { EnforcementFragment, TargetNoticeFragment } from '../generated/graphql.ts';
import type { MessageContent } from './compose-message.ts';
import { formatCount, formatRoundedDuration } from './format.ts';

type Pending = Pick<EnforcementFragment, 'pendingRollbacks' | 'pendingResumes'>;

/** As in "2 rollbacks and 1 resume". */
const formatChanges = ({ pendingRollbacks, pendingResumes }: Pending): string =>
  [
    pendingRollbacks > 0 && formatCount(pendingRollbacks, 'rollback'),
    pendingResumes > 0 && formatCount(pendingResumes, 'resume'),
  ]
    .filter(Boolean)
    .join(' and ');

const formatEffects = (target: string, { pendingRollbacks, pendingResumes }: Pending): string[] => [
  ...(pendingRollbacks > 0
    ? [`${target} may still serve ${formatCount(pendingRollbacks, 'rolled-back cohort')}.`]
    : []),
  ...(pendingResumes > 0
    ? [`${target} may still have ${formatCount(pendingResumes, 'resumed cohort')} switched off.`]
    : []),
];

const formatError = (error: string | null): string[] =>
  error === null ? [] : [`Last error: ${error}`];

/** Keeps a message from saying that a cohort is rolled back or resumed before its targets agree. */
export function withEnforcement(
  content: MessageContent,
  enforcement: readonly EnforcementFragment[],
): MessageContent {
  if (enforcement.length === 0) return content;
  const data = { ...content.data, enforcement };
  const waiting = enforcement.filter(({ state }) => state !== 'APPLIED');
  if (waiting.length === 0) return { ...content, data };

  const change = waiting.some(({ pendingRollbacks }) => pendingRollbacks > 0)
    ? 'rollback'
    : 'resume';
  return {
    ...content,
    title: `${content.title}; ${change} pending in ${waiting.map(({ target }) => target).join(', ')}`,
    lines: [
      ...waiting.map((each) =>
        [...formatEffects(each.target, each), ...formatError(each.lastError)].join(' '),
      ),
      'A change that stays unconfirmed for a minute gets its own alert.',
      ...content.lines,
    ],
    data,
  };
}

export function describeTargetNotice(
  type: MessageType,
  notice: TargetNoticeFragment,
  at: string,
  baseUrl: string,
): MessageContent {
  const { name, experiment, since, cohorts, lastError, alive, removed } = notice;
  const duration = formatRoundedDuration(Date.parse(at) - Date.parse(since));
  const common = {
    thread: `target/${name}/${experiment}`,
    labels: { target: name, experiment },
    link: `${baseUrl}/experiments/${encodeURI(experiment)}`,
    data: notice,
  };
  if (type === 'target.confirmed') {
    return {
      ...common,
      phase: 'resolved',
      severity: 'info',
      title: removed
        ? `${experiment}: the target ${name} was removed, without confirming its changes`
        : `${experiment}: ${name} has caught up, after ${duration}`,
      lines: [
        removed
          ? 'Runledger no longer changes or checks it. Check its flag by hand.'
          : 'The cohorts that are rolled back now are off there, and Runledger excludes no other.',
      ],
    };
  }

  const unnamed = notice.pendingRollbacks + notice.pendingResumes - cohorts.length;
  return {
    ...common,
    phase: 'firing',
    severity: notice.pendingRollbacks > 0 ? 'critical' : 'error',
    title: `${experiment}: ${name} has not confirmed ${formatChanges(notice)} after ${duration}`,
    lines: [
      ...formatEffects(name, notice),
      `Cohorts: ${cohorts.join(', ')}${unnamed > 0 ? `, and ${formatCount(unnamed)} more` : ''}.`,
      ...formatError(lastError),
      alive
        ? 'A watchdog keeps trying. "runledger targets" shows the present state.'
        : 'No running watchdog has this target in its configuration.',
    ],
  };
}
