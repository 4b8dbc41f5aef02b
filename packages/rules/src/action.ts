/** Ordered from least to most severe. */
export const ACTIONS = ['ALERT', 'FREEZE', 'ROLLBACK'] as const;
export type Action = (typeof ACTIONS)[number];

export const isHarsher = (action: Action, than: Action): boolean =>
  ACTIONS.indexOf(action) > ACTIONS.indexOf(than);

export const softerOf = (a: Action, b: Action): Action => (isHarsher(a, b) ? b : a);
