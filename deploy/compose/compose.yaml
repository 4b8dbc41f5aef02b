# PostgreSQL, the server and a watchdog. docs/install.md shows how to make the secrets.
name: runledger

x-runledger: &runledger
  build: ../..
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    networks: [database]
    environment:
      POSTGRES_USER: runledger
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, in letters and digits}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, since the first start has a passing server that listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, runledger]
      interval: 5s
      retries: 12

  server:
    <<: *runledger
    command: [serve]
    networks: [default, database]
    ports: ['127.0.0.1:4680:4680']
    environment:
      RUNLEDGER_DATABASE_URL: postgres://runledger:${POSTGRES_PASSWORD}@postgres/runledger
      RUNLEDGER_ADMIN_KEY: ${RUNLEDGER_ADMIN_KEY:?set it in .env, 32 or more characters}
    depends_on:
      postgres: { condition: service_healthy }

  watchdog:
    <<: *runledger
    command: [watch]
    environment:
      RUNLEDGER_URL: http://server:4680
      # Only a running server can make this key, so its absence must not stop the other services.
      RUNLEDGER_KEY: ${RUNLEDGER_WATCHDOG_KEY:-}
      RUNLEDGER_PUBLIC_URL: ${RUNLEDGER_PUBLIC_URL:-http://127.0.0.1:4680}
      RUNLEDGER_WEBHOOK_URL:
      RUNLEDGER_WEBHOOK_SECRET:
      RUNLEDGER_DEADMAN_URL:
    # The image's check asks a server.
    healthcheck: { disable: true }
    depends_on:
      server: { condition: service_started }

networks:
  database: { internal: true }

volumes:
  postgres:
