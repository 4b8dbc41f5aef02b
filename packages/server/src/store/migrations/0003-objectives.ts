export const objectives = (): string[] => [
  `alter table policies add column slo_target double precision not null default 0.99
    check (slo_target > 0 and slo_target < 1)`,
];
