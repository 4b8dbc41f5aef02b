import { formatDuration } from '@runledger/duration';
import { type Parsed, unknownWord } from '@runledger/yaml-file';
import type { MessageType, Route, RoutedChannel } from '../channels/channel.ts';
import type { ConfigFile } from './schema.ts';

/** The ledger's limits. */
const MAX_CHANNELS = 100;
const MAX_ROUTES = 100;

/** The first word of each kind of trouble. If no channel takes one, that trouble passes in silence. */
const FIRST_NEWS: readonly MessageType[] = [
  'incident.opened',
  'ledger.outage',
  'ledger.unreachable',
];

const CLOSED_BY: Partial<Record<MessageType, MessageType>> = {
  'incident.opened': 'incident.resolved',
  'incident.updated': 'incident.resolved',
  'ledger.unreachable': 'ledger.recovered',
  'cohort.rolled_back': 'cohort.resumed',
  'cohort.frozen': 'cohort.resumed',
};

/** For a receiver that holds an alert open until it is told otherwise. */
const withClosings = ({ jobs, types }: Route): Route => ({
  jobs,
  types: types && [...new Set(types.flatMap((type) => [type, CLOSED_BY[type] ?? type]))],
});

function takesAll({ routes = [{}] }: RoutedChannel, type: MessageType): boolean {
  const forEveryJob = ({ jobs = ['*'] }: Route): boolean =>
    jobs.includes('*') || type === 'ledger.unreachable';
  return routes.some((route) => forEveryJob(route) && (route.types?.includes(type) ?? true));
}

/** Gives each channel the routes that name it. One that none names keeps the default route. */
export function routeChannels(
  config: ConfigFile,
  quick: readonly RoutedChannel[],
  errorAt: Parsed['errorAt'],
): RoutedChannel[] {
  const routes = config.routes ?? [];
  const defined = Object.entries(config.channels ?? {});
  const names = [...quick.map(({ name }) => name), ...defined.map(([name]) => name)];

  for (const [index, name] of names.entries()) {
    const path = ['channels', name];
    if (index >= MAX_CHANNELS) throw errorAt(path, `At most ${MAX_CHANNELS} channels are allowed.`);
    if (names.indexOf(name) < index) {
      throw errorAt(path, `RUNLEDGER_WEBHOOK_URL makes a channel "${name}". Rename this one.`);
    }
  }
  for (const [index, { channels }] of routes.entries()) {
    for (const [place, name] of channels.entries()) {
      if (names.includes(name)) continue;
      throw errorAt(['routes', index, 'channels', place], unknownWord('channel', name, names));
    }
  }

  const routesTo = (name: string): Route[] =>
    routes
      .filter(({ channels }) => channels.includes(name))
      .map(({ jobs, types }) => ({ jobs, types: types?.flat() }));

  const routed: RoutedChannel[] = [
    ...quick.map((each) => ({ ...each, routes: [{}, ...routesTo(each.name)] })),
    ...defined.map(([name, each]) => {
      const own = routesTo(name).map((route) =>
        each.holdsAlertsOpen ? withClosings(route) : route,
      );
      return {
        // The ledger leases messages under this form of the name.
        name: name.normalize('NFC'),
        channel: each.channel,
        routes: own.length > 0 ? own : undefined,
        remindEvery: each.remindEvery === undefined ? undefined : formatDuration(each.remindEvery),
      };
    }),
  ];

  if (routed.some((each) => (each.routes?.length ?? 0) > MAX_ROUTES)) {
    throw errorAt(['routes'], `A channel may have at most ${MAX_ROUTES} routes.`);
  }
  const unheard = FIRST_NEWS.filter((type) => !routed.some((each) => takesAll(each, type)));
  if (routes.length > 0 && unheard.length > 0 && !config.allowUnrouted) {
    throw errorAt(
      ['routes'],
      `No channel gets ${unheard.join(' or ')} for every job, so some trouble would reach nobody. ` +
        'Add a route that has only channels, or set allowUnrouted: true.',
    );
  }
  return routed;
}
