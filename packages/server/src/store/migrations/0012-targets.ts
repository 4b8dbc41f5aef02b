export const targets = (): string[] => [];
