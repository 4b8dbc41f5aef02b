import type { z } from 'zod';
import type { RoutedChannel } from '../channels/channel.ts';
import type { ConfigError } from './config-error.ts';
import type { Config } from './load-config.ts';
import { type Parsed, parseYaml } from './parse-yaml.ts';
import { readText } from './read-text.ts';
import { routeChannels } from './route-channels.ts';
import { configFile } from './schema.ts';
import type { Environment } from './substitute.ts';

function refusal({ issues }: z.ZodError, errorAt: Parsed['errorAt']): ConfigError {
  // A mistyped key is also a missing one, and the slip is the better thing to hear of.
  const slip = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (slip) return errorAt([...slip.path, ...slip.keys.slice(0, 1)], slip.message);

  const [{ path, message }] = issues as [z.core.$ZodIssue];
  const key = path.findLast((step) => typeof step === 'string') ?? 'The file';
  return errorAt(path, /^[a-z]/.test(message) ? `${key} ${message}` : message);
}

/** @param quick The channels from the environment, which the file's routes may name. */
export async function readFile(
  file: string,
  env: Environment,
  quick: readonly RoutedChannel[],
): Promise<Config> {
  const { value, errorAt } = parseYaml(file, await readText(file), env);
  const { data, error } = configFile.safeParse(value);
  if (error) throw refusal(error, errorAt);

  const { publicUrl, deadman } = data;
  return { channels: routeChannels(data, quick, errorAt), publicUrl, deadman };
}
