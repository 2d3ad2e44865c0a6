# Serves the fixtures on http://localhost:8080/. These variables make it serve your own trees:
#   CONCORD_CONFIG   your concord.toml
#   CONCORD_SOURCES  the folder of its `path` trees, which it calls /sources
#   CONCORD_KEYS     a folder that holds .ssh, .gitconfig or .git-credentials, for private remotes
#   CONCORD_HOST     the host name that a proxy passes on
# `docker compose --profile cluster up cluster-server` serves them from OpenSearch and S3, on port 8081.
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

  # The two engines have no TLS and a known key here, so only the other services can reach them.
  opensearch:
    profiles: [cluster]
    image: opensearchproject/opensearch:3
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms2g -Xmx2g
    volumes:
      - terms:/usr/share/opensearch/data
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://localhost:9200/_cluster/health?wait_for_status=yellow"]
      interval: 10s
      start_period: 2m

  s3:
    profiles: [cluster]
    image: chrislusf/seaweedfs
    command: [server, -dir=/data, -s3, -master.volumeSizeLimitMB=1024, -volume.max=0]
    restart: unless-stopped
    environment: &cluster
      AWS_ACCESS_KEY_ID: concord
      AWS_SECRET_ACCESS_KEY: a-key-for-trying-only
      AWS_REGION: us-east-1
      AWS_ENDPOINT_URL: http://s3:8333
      AWS_ALLOW_HTTP: "true"
      CONCORD_OPENSEARCH: http://opensearch:9200
      CONCORD_INDEX: s3://concord/index
      # It holds the mirrors, which the indexer fetches and the server reads history from.
      XDG_CACHE_HOME: /index
    volumes:
      - objects:/data

  # It makes the bucket. Status 409 says that an earlier start has.
  bucket:
    profiles: [cluster]
    build: .
    depends_on: [s3]
    environment: *cluster
    entrypoint:
      - sh
      - -c
      - >-
        until curl --silent --output /dev/null --write-out '%{http_code}' --request PUT
        --user "$$AWS_ACCESS_KEY_ID:$$AWS_SECRET_ACCESS_KEY" --aws-sigv4 "aws:amz:$$AWS_REGION:s3"
        --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "$$AWS_ENDPOINT_URL/concord"
        | grep -qE '200|409'; do sleep 1; done

  cluster-sync:
    profiles: [cluster]
    build: .
    command: [sync, --config, /etc/concord/concord.toml, --every, 10m]
    init: true
    restart: unless-stopped
    environment: *cluster
    depends_on:
      opensearch: { condition: service_healthy }
      bucket: { condition: service_completed_successfully }
    volumes:
      - cache:/index
      - ${CONCORD_CONFIG:-./deploy/concord.toml}:/etc/concord/concord.toml:ro
      - ${CONCORD_SOURCES:-./fixtures}:/sources:ro
      - ${CONCORD_KEYS:-keys}:/home/concord:ro

  cluster-server:
    profiles: [cluster]
    build: .
    command: [serve, --listen, "0.0.0.0:8080", --host, "${CONCORD_HOST:-localhost}", --wait]
    init: true
    restart: unless-stopped
    environment: *cluster
    depends_on: [cluster-sync]
    ports:
      - 127.0.0.1:8081:8080
    volumes:
      - cache:/index
      - ${CONCORD_SOURCES:-./fixtures}:/sources:ro

volumes:
  index:
  terms:
  objects:
  cache:
  # It stands in where no keys are given.
  keys:
