export const clockCorrections = (): string[] => [];
