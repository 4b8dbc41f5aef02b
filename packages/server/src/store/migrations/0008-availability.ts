export const availability = (): string[] => [];
