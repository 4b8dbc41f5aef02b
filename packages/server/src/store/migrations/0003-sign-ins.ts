import type { Ddl } from './ddl.ts';

export const signIns = ({ name }: Ddl): string[] => [
  `alter table head add column sign_outs bigint not null default 0`,

  `create table sign_ins (
    hash ${name} primary key,
    kind text not null check (kind in ('LINK', 'SESSION')),
    key_hash text not null,
    proxy_origin text,
    expires_at bigint not null
  )`,
  `create index sign_ins_by_expiry on sign_ins (expires_at)`,
];
