export const dependencies = (): string[] => [];
