import { parseAddress } from './address.ts';
import type { Channel, Message } from './channel.ts';
import { post } from './post.ts';
import { clip, oneLine } from './text.ts';

const SECTION_LENGTH = 3000;

export interface SlackOptions {
  /** That of an incoming webhook. */
  readonly url: string;
}

const escape = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Unlike mrkdwn, plain text makes nothing of `*bold*`, `@here` or a URL. */
const plainSection = (text: string): object => ({
  type: 'section',
  text: { type: 'plain_text', text, emoji: false },
});

/** If the lines overflow a section, each gets an equal share of it, so that the last is not lost. */
function detailsOf(lines: readonly string[]): string {
  const whole = escape(lines.join('\n'));
  if (whole.length <= SECTION_LENGTH) return whole;
  const share = Math.floor(SECTION_LENGTH / lines.length) - 1;
  return lines.map((line) => clip(line, share, escape)).join('\n');
}

function payloadOf({ title, lines, link }: Message): object {
  const headline = clip(oneLine(title), SECTION_LENGTH, escape);
  const target = escape(link).replaceAll('|', '%7C');
  return {
    // This is what a push notification shows.
    text: headline,
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      ...[headline, detailsOf(lines.map(oneLine))].filter(Boolean).map(plainSection),
      {
        type: 'context',
        elements: [{ type: 'mrkdwn', text: `<${target}|Open in Runledger>`, verbatim: true }],
      },
    ],
  };
}

/** Posts to a Slack incoming webhook, one message at a time. */
export function slack({ url }: SlackOptions): Channel {
  const address = parseAddress(url);
  return {
    send: (message, signal) => post(address, { body: JSON.stringify(payloadOf(message)), signal }),
  };
}
