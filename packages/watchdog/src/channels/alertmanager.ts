import { loginOf, parseAddress } from './address.ts';
import type { Channel, Message } from './channel.ts';
import { OptionError } from './option-error.ts';
import { post } from './post.ts';
import { oneLine } from './text.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
/** Long enough that a watchdog which is down for days does not look like a recovery. */
const FIRING_LASTS = 7 * 24 * HOUR;
const NOTICE_LASTS = HOUR;
const TRIAL_LASTS = 5 * MINUTE;
/** An end that is still ahead by Alertmanager's clock resolves nothing: the later end wins. */
const CLOCK_SKEW = 5 * MINUTE;

export interface AlertmanagerOptions {
  /** Such as `http://alertmanager:9093`, with or without `/api/v2/alerts`. */
  readonly url: string;
  /** A bearer token. */
  readonly token?: string;
  readonly user?: string;
  readonly password?: string;
  /** Added to every alert. They may replace `alertname` and `severity`. */
  readonly labels?: Readonly<Record<string, string>>;
}

/**
 * Labels are an alert's identity, so a `severity` that followed the messages would open a second
 * alert and never resolve the first. It is fixed for each kind of thread.
 */
function kindOf(type: Message['type']): { alertname: string; severity: string } {
  if (type.startsWith('incident.')) return { alertname: 'RunledgerIncident', severity: 'critical' };
  if (type.startsWith('cohort.')) return { alertname: 'RunledgerCohort', severity: 'warning' };
  if (type === 'ledger.outage') return { alertname: 'RunledgerOutage', severity: 'warning' };
  if (type === 'channel.test') return { alertname: 'RunledgerTest', severity: 'info' };
  return { alertname: 'RunledgerUnreachable', severity: 'critical' };
}

function lifetimeOf({ type, phase }: Message): number {
  if (type === 'channel.test') return TRIAL_LASTS;
  return { firing: FIRING_LASTS, notice: NOTICE_LASTS, resolved: -CLOCK_SKEW }[phase];
}

function alertFor(message: Message, extraLabels: AlertmanagerOptions['labels']): object {
  const { type, timestamp, thread, severity, labels, title, lines, link } = message;
  const endsAt = Date.now() + lifetimeOf(message);
  return {
    labels: { ...kindOf(type), ...extraLabels, ...labels, thread },
    annotations: { summary: oneLine(title), description: lines.map(oneLine).join('\n'), severity },
    startsAt: new Date(Math.min(Date.parse(timestamp), endsAt)),
    endsAt: new Date(endsAt),
    generatorURL: link,
  };
}

/** Keeps one alert for each thread in Prometheus Alertmanager, through its API v2. */
export function alertmanager(options: AlertmanagerOptions): Channel {
  const { token, labels = {} } = options;
  const address = parseAddress(options.url);
  const { url } = address;
  const login = loginOf(options, address);
  url.pathname = url.pathname.replace(/(\/api\/v2(\/alerts)?)?\/*$/, '/api/v2/alerts');

  if (token !== undefined && login) throw new OptionError('token', 'cannot go with a password.');
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new OptionError('token', 'must be the token alone: ASCII, with no spaces.');
  }
  if (!Object.keys(labels).every((name) => /^[a-z_]\w*$/i.test(name))) {
    throw new OptionError('labels', 'need names of A-Z a-z 0-9 _ that begin with no digit.');
  }
  const headers = token === undefined ? undefined : { authorization: `Bearer ${token}` };

  return {
    concurrency: 4,
    // Alertmanager keeps its alerts in memory only.
    repeatEvery: '2m',
    send: (message, signal) =>
      post({ url, login }, { body: JSON.stringify([alertFor(message, labels)]), headers, signal }),
  };
}
