import { OptionError } from '../channels/option-error.ts';
import { webhook } from '../channels/webhook.ts';
import type { WatchOptions } from '../watch.ts';
import { ConfigError } from './config-error.ts';
import { plainUrl } from './plain-url.ts';
import { type Environment, variable } from './substitute.ts';

export type Config = Pick<WatchOptions, 'channels' | 'publicUrl' | 'deadman'>;

/** Builds something from `<prefix>_URL` if that is set, and names the variable at fault. */
function fromUrl<Built>(
  env: Environment,
  prefix: string,
  build: (url: string) => Built,
): Built | undefined {
  const url = variable(env, `${prefix}_URL`);
  try {
    return url === undefined ? undefined : build(url);
  } catch (error) {
    if (!(error instanceof OptionError)) throw error;
    throw new ConfigError(`${prefix}_${error.option.toUpperCase()} ${error.problem}`);
  }
}

/**
 * Reads the quick settings and, if one is named, the YAML file. Where both give a URL, the
 * environment's wins.
 *
 * @throws ConfigError
 */
export async function loadConfig(file: string | undefined, env: Environment): Promise<Config> {
  const secret = variable(env, 'RUNLEDGER_WEBHOOK_SECRET');
  const channel = fromUrl(env, 'RUNLEDGER_WEBHOOK', (url) => webhook({ url, secret }));
  const publicUrl = fromUrl(env, 'RUNLEDGER_PUBLIC', plainUrl);
  const deadmanUrl = fromUrl(env, 'RUNLEDGER_DEADMAN', plainUrl);
  const quick = channel ? [{ name: 'webhook', channel }] : [];

  let config: Config = { channels: quick };
  if (file?.trim()) {
    // A watchdog with no file starts without the YAML parser and the schema.
    const { readFile } = await import('./read-file.ts');
    config = await readFile(file, env, quick);
  }
  return {
    channels: config.channels,
    publicUrl: publicUrl ?? config.publicUrl,
    deadman: deadmanUrl === undefined ? config.deadman : { ...config.deadman, url: deadmanUrl },
  };
}
