export const dataVersions = (): string[] => [
  `alter table head add column data_version text not null default ''`,
];
