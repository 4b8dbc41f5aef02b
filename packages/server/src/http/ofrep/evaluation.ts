import { flagValue, type Flag } from '../../domain/flags.ts';
import type { Signal } from '../../domain/gate.ts';

export interface Evaluation {
  readonly key: string;
  readonly value: boolean;
  readonly reason: 'TARGETING_MATCH' | 'UNKNOWN';
  readonly variant: 'on' | 'off';
  readonly metadata: object;
}

/** The reason is never STATIC, which tells a provider that it may cache the value. */
export function evaluationOf(
  key: string,
  flag: Flag,
  gate: { readonly signal: Signal; readonly reason?: string } | undefined,
): Evaluation {
  const value = flagValue(flag, gate?.signal);
  return {
    key,
    value,
    reason: gate ? 'TARGETING_MATCH' : 'UNKNOWN',
    variant: value ? 'on' : 'off',
    metadata: { signal: gate?.signal, reason: gate?.reason },
  };
}
