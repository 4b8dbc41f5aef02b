#!/usr/bin/env bash
# Runs a command with RUNLEDGER_TEST_DATABASE_URL naming a throwaway PostgreSQL on loopback:
#
#   scripts/with-postgres.sh npm test
set -euo pipefail

# Debian keeps the server's programs off the PATH.
PATH="$PATH:$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)"
command -v initdb >/dev/null || { echo "PostgreSQL's initdb is not installed." >&2; exit 1; }

data=$(mktemp -d)
port=$(node -e "const s = net.createServer().listen(0, '127.0.0.1', () => { console.log(String(s.address().port)); s.close(); })")

# PostgreSQL refuses to run as root.
owner=()
if [ "$(id -u)" = 0 ]; then
  chown postgres "$data"
  owner=(runuser -u postgres --)
fi
as_owner() { (cd "$data" && ${owner[@]+"${owner[@]}"} "$(command -v "$1")" "${@:2}" >/dev/null); }

trap 'as_owner pg_ctl stop --pgdata "$data/db" --mode immediate || true; rm -rf "$data"' EXIT
as_owner initdb --pgdata "$data/db" --username runledger --auth trust --encoding UTF8 --no-sync
as_owner pg_ctl start --wait --pgdata "$data/db" --log "$data/log" \
  --options "-h 127.0.0.1 -p $port -k $data -c fsync=${POSTGRES_FSYNC:-off}"

RUNLEDGER_TEST_DATABASE_URL="postgres://runledger@127.0.0.1:$port/postgres" "$@"
