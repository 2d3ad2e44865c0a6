# Serves the fixtures on http://localhost:8080/. These variables make it serve your own trees:
#   CONCORD_CONFIG   your concord.toml
#   CONCORD_SOURCES  the folder of its `path` trees, which it calls /sources
#   CONCORD_KEYS     a folder that holds .ssh, .gitconfig or .git-credentials, for private remotes
#   CONCORD_HOST     the host name that a proxy passes on
services:
  server:
    build: .
    # Beyond loopback, the Host header is checked only if a name is given.
    command: serve --listen 0.0.0.0:8080 --host ${CONCORD_HOST:-localhost} --wait
    init: true
    restart: unless-stopped
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - index:/index:ro
      # The history of a checkout is read from the checkout.
      - ${CONCORD_SOURCES:-./fixtures}:/sources:ro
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
      - ${CONCORD_SOURCES:-./fixtures}:/sources:ro
      - ${CONCORD_KEYS:-keys}:/home/concord:ro

volumes:
  index:
  # It stands in where no keys are given.
  keys:
