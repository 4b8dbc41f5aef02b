export const memberships = (): string[] => [];
