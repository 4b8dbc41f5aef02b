import { check, FileError, parseDocuments, readText } from '@runledger/yaml-file';
import type { RoutedChannel } from '../channels/channel.ts';
import { ConfigError } from './config-error.ts';
import type { Config } from './load-config.ts';
import { routeChannels } from './route-channels.ts';
import { configFile } from './schema.ts';
import { type Environment, substitute } from './substitute.ts';

/** @param quick The channels from the environment, which the file's routes may name. */
export async function readFile(
  file: string,
  env: Environment,
  quick: readonly RoutedChannel[],
): Promise<Config> {
  try {
    const [document, second] = parseDocuments(file, await readText(file), {
      fillIn: (text, refuse) => substitute(text, env, refuse),
    });
    if (!document) return { channels: [...quick] };
    if (second) {
      throw new FileError('A second document begins here. Remove ---.', {
        file,
        line: second.firstLine,
      });
    }
    const config = check(configFile, document);
    const { publicUrl, deadman } = config;
    return { channels: routeChannels(config, quick, document.errorAt), publicUrl, deadman };
  } catch (error) {
    throw error instanceof FileError ? new ConfigError(error.message) : error;
  }
}
