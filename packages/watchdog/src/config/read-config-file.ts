import { check, FileError, parseDocuments, readText } from '@runledger/yaml-file';
import type { RoutedChannel } from '../channels/channel.ts';
import type { Config } from '../watch.ts';
import { ConfigError } from './config-error.ts';
import { type Environment, substituteVariables } from './environment.ts';
import { routeChannels } from './route-channels.ts';
import { configFileSchema } from './schema.ts';

/** @param envChannels The channels from the environment, which the file's routes may name. */
export async function readConfigFile(
  file: string,
  env: Environment,
  envChannels: readonly RoutedChannel[],
): Promise<Config> {
  try {
    const [document, secondDocument] = parseDocuments(file, await readText(file), {
      transformValue: (text, fail) => substituteVariables(text, env, fail),
    });
    if (!document) return { channels: [...envChannels] };
    if (secondDocument) {
      throw new FileError('A second document begins here. Remove ---.', {
        file,
        line: secondDocument.firstLine,
      });
    }
    const config = check(configFileSchema, document);
    const { publicUrl, deadman } = config;
    const channels = routeChannels(config, envChannels, document.errorAt);
    return { channels, targets: config.targets ?? undefined, publicUrl, deadman };
  } catch (error) {
    throw error instanceof FileError ? new ConfigError(error.message) : error;
  }
}
