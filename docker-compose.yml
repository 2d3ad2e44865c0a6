# Serves the fixtures on http://localhost:8080/. For your own trees:
#   CONCORD_CONFIG=/path/to/concord.toml docker compose up
services:
  server:
    build: .
    command: serve --listen 0.0.0.0:8080 --wait
    init: true
    restart: unless-stopped
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - index:/index:ro
    healthcheck:
      test: [CMD, curl, --fail, --silent, http://localhost:8080/healthz]
      interval: 30s
      start_period: 1m

  sync:
    build: .
    command: sync --config /etc/concord/concord.toml --every 10m
    init: true
    restart: unless-stopped
    volumes:
      - index:/index
      - ${CONCORD_CONFIG:-./deploy/concord.toml}:/etc/concord/concord.toml:ro

volumes:
  index:
