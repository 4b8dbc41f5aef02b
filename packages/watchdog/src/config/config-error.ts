/** Settings that cannot work. The message says where and why, and quotes no secret. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';
}
