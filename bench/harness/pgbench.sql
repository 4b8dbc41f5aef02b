\set id random(1, 10000)
begin;
update checks set pings = pings + 1, last_ping = now() where id = :id;
insert into pings (check_id, at) values (:id, now());
commit;
