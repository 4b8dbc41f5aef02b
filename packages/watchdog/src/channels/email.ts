import { createHash } from 'node:crypto';
import { domainToASCII } from 'node:url';
import { LRUCache } from 'lru-cache';
import type { Channel, Message } from './channel.ts';
import { OptionError } from './option-error.ts';
import { partialFailure, type SmtpError, smtpFailure } from './smtp-failure.ts';
import { type SmtpOptions, smtpSettings } from './smtp-settings.ts';
import { clip, oneLine } from './text.ts';

const SUBJECT_LENGTH = 250;
const ADDRESS = /^[^\s@<>,;"]+@[^\s@<>,;"]+$/;
const NAMED_ADDRESS = /^(?:"[^"\r\n]*" *|[^"<>,;@\r\n]*)<(.+)>$/;

export interface EmailOptions extends SmtpOptions {
  /** `alerts@example.com` or `Runledger <alerts@example.com>`. */
  readonly from: string;
  readonly to: readonly string[];
}

function bareAddress(option: string, mailbox: string): string {
  const address = NAMED_ADDRESS.exec(mailbox)?.[1] ?? mailbox;
  if (ADDRESS.test(address)) return address;
  throw new OptionError(option, 'must look like ops@example.com or Ops <ops@example.com>.');
}

function contentOf({ id, thread, title, lines, link }: Message, domain: string): object {
  // Every mail of a thread answers the same absent one, so none depends on another's arrival.
  const root = `<${createHash('sha256').update(thread).digest('hex').slice(0, 32)}@${domain}>`;
  return {
    messageId: `<${id}@${domain}>`,
    inReplyTo: root,
    references: root,
    headers: { 'Auto-Submitted': 'auto-generated' },
    subject: clip(`[Runledger] ${oneLine(title)}`, SUBJECT_LENGTH),
    text: [title, '', ...lines, '', link, ''].map(oneLine).join('\n'),
  };
}

/** Sends each message as plain text over SMTP. */
export function email(options: EmailOptions): Channel {
  const { from, to } = options;
  const settings = smtpSettings(options);
  const sender = bareAddress('from', from);
  const recipients = to.map((each) => bareAddress('to', each));
  if (recipients.length === 0) throw new OptionError('to', 'needs an address.');
  const domain = domainToASCII(sender.slice(sender.indexOf('@') + 1)) || 'runledger.invalid';
  /** Who still lacks a message that others have, so that a retry reaches nobody twice. */
  const lacking = new LRUCache<string, string[]>({ max: 1000 });

  return {
    async send(message, signal) {
      const { createTransport } = await import('nodemailer');
      const envelope = { from: sender, to: lacking.get(message.id) ?? recipients };
      const { rejected, rejectedErrors } = await createTransport(settings)
        .sendMail({ ...contentOf(message, domain), from, to: [...to], envelope, signal })
        .catch((error: unknown) => {
          const { rejectedErrors: refusals } = error as SmtpError;
          if (refusals && lacking.has(message.id)) throw partialFailure(refusals);
          throw smtpFailure(error as SmtpError);
        });

      lacking.delete(message.id);
      if (!rejectedErrors?.length) return;
      lacking.set(message.id, rejected);
      throw partialFailure(rejectedErrors);
    },
  };
}
