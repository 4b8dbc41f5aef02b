/** With these, what is wrong at present can be counted without reading what is over. */
export const vitals = (): string[] => [
  `create index standing_holds on holds (experiment, cohort) where ended_at is null`,
  `create index given_up_deliveries on deliveries (channel, ended_at) where state = 'FAILED'`,
];
