import { FileError } from '@runledger/yaml-file';
import type { Source } from '../input/source.ts';
import { commandName } from './command-name.ts';
import { crontabLines, type Task } from './crontab-lines.ts';
import { type Finding, type ImportOptions, leftOut } from './found.ts';

const MINUTE = 60_000;
const USER = /^([a-z_][\w.-]*)\s+(?![-<>|&;])/i;
const SYSTEM_PATH = /(^|\/)(etc\/crontab|cron\.d\/[^/]+)$/;
/** Cron ends the command here, and gives it the rest as input. */
const PERCENT = /(?<!\\)%.*/;
const STANDS_BACK = /\/anacron\b|\/run\/systemd\/system\b/;

/** `backup run` may be a user and a program, or a program and its argument. */
function hasUsers(file: string, tasks: readonly Task[], { from }: ImportOptions): boolean {
  if (from) return from === 'system-crontab';
  if (SYSTEM_PATH.test(file)) return true;
  const users = tasks.map(({ rest }) => USER.exec(rest)?.[1]);
  const [someLack, someRoot] = [users.includes(undefined), users.includes('root')];
  const [first] = tasks;
  if (!first || someLack !== someRoot) return someRoot;
  throw new FileError(
    'The word after the time may be a user or a program. Give --from user-crontab for the output ' +
      'of crontab -l, or --from system-crontab for /etc/crontab and /etc/cron.d.',
    { file, line: first.line },
  );
}

export function* readCrontab({ file, text }: Source, options: ImportOptions): Iterable<Finding> {
  const lines = crontabLines(text);
  const isSystem = hasUsers(
    file,
    lines.filter((each) => 'cron' in each),
    options,
  );
  let cronZone: string | undefined;
  let delay = 0;

  function isCronie(line: number, variable: string): boolean {
    if (options.daemon) return options.daemon === 'cronie';
    const cause = `cronie (Red Hat, Fedora, Arch) obeys ${variable}, and the cron of Debian and Ubuntu ignores it.`;
    throw new FileError(`${cause} Give --daemon cronie or --daemon debian.`, { file, line });
  }

  function* readTask({ line, cron, rest }: Task): Iterable<Finding> {
    const timezone = cronZone ?? options.timezone;
    if (timezone === undefined) {
      const cause = "Cron reads this in its machine's zone, which the file does not name.";
      throw new FileError(`${cause} Give it, as in --timezone Europe/Berlin or --timezone UTC.`, {
        file,
        line,
      });
    }
    if (isSystem && !USER.test(rest)) {
      yield leftOut(line, 'a system crontab has a user between the time and the command.');
      return;
    }
    const command = isSystem ? rest.replace(USER, '') : rest;
    const name = commandName(command.replace(PERCENT, '')) ?? 'job';
    yield { line, name, schedule: { cron, timezone, scheduler: 'DEBIAN' }, delay };
    if (PERCENT.test(command)) {
      yield {
        line,
        text: 'Cron ends the command at its first %. If that is not meant, write \\%.',
      };
    }
    if (STANDS_BACK.test(command)) {
      yield {
        line,
        text: 'If anacron or systemd runs this in the place of cron, its times are others.',
      };
    }
  }

  for (const each of lines) {
    if ('text' in each) yield each;
    else if ('cron' in each) yield* readTask(each);
    else {
      const { line, variable, value } = each;
      if (variable === 'TZ') {
        yield {
          line,
          text: 'TZ is for the commands. It does not move the times at which cron runs them.',
        };
      } else if (variable === 'MAILTO') {
        yield { line, text: "MAILTO is not carried over: alerts go to the watchdog's channels." };
      } else if (variable === 'CRON_TZ' || variable === 'RANDOM_DELAY') {
        if (!isCronie(line, variable)) yield { line, text: `Debian's cron ignores ${variable}.` };
        else if (variable === 'CRON_TZ') cronZone = value === '' ? undefined : value;
        else delay = /^\d{1,4}$/.test(value) ? Number(value) * MINUTE : 0;
      }
    }
  }
}
