export const compactRuns = (): string[] => [];
