import { allPages, ask } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import {
  ChannelsDocument,
  type DeliveryFragment,
  FailingDeliveriesDocument,
} from '../generated/graphql.ts';
import { deliveryTable } from '../output/deliveries.ts';
import { note, print } from '../output/print.ts';
import { table } from '../output/table.ts';
import { inUtc } from '../output/time.ts';
import { checkInWords, NO_CHANNEL } from '../output/watchdog.ts';

const NEWEST = 20;

interface Options extends Printing {
  all?: true;
}

async function readFailing({
  all,
}: Options): Promise<{ failing: DeliveryFragment[]; moreFailing: boolean }> {
  if (all) {
    const failing = await allPages((after) =>
      ask(FailingDeliveriesDocument, { first: 1000, after }),
    );
    return { failing, moreFailing: false };
  }
  const { page } = await ask(FailingDeliveriesDocument, { first: NEWEST });
  return { failing: page.edges.map(({ node }) => node), moreFailing: page.pageInfo.hasNextPage };
}

export const channelsListCommand = clientCommand(
  'list',
  "List the registered channels, the watchdog's last check-in and the failing deliveries.",
  'channels list',
)
  .option('--all', `every failing delivery, not only the newest ${NEWEST}`)
  .action(async (options: Options) => {
    const { status, channels } = await ask(ChannelsDocument, {});
    const { failing, moreFailing } = await readFailing(options);

    const registered = table(
      channels,
      {
        CHANNEL: ({ name }) => name,
        ALIVE: ({ alive }) => (alive ? 'yes' : 'no'),
        'LAST SEEN': ({ seenAt }) => inUtc(seenAt),
        WAITING: ({ pending }) => pending,
        'REMINDS EVERY': ({ remindEvery }) => remindEvery,
        JOBS: ({ routes }) => [...new Set(routes.flatMap(({ jobs }) => jobs ?? '*'))].join(','),
      },
      NO_CHANNEL,
    );
    print(options, { ...status, channels, failing, moreFailing }, [
      checkInWords(status),
      '',
      ...registered,
      '',
      ...(failing.length > 0 ? ['Failing deliveries:'] : []),
      ...deliveryTable(failing, 'No delivery is failing.'),
    ]);
    if (moreFailing)
      note(`Stopped at the newest ${NEWEST} failing deliveries. --all lists the rest.`);
  });
