export const haltedRuns = (): string[] => [];
