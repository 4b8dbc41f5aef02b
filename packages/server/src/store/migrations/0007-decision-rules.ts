export const decisionRules = (): string[] => [];
