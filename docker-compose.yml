# docker compose up                              the lab, with a local model
# MODEL=rules docker compose up                  fixed rules in the model's seat; no torch
# COMPOSE_PROFILES=postgres docker compose up    everything on PostgreSQL, with a second worker
#
# No service has a restart policy or waits for a peer, so one that is killed stays dead until
# `docker compose start NAME`. docs/team.md has the rest.
name: nordlicht

x-environment: &environment
  NORDLICHT_STATE: /state
  NORDLICHT_DATABASE_URL: ${NORDLICHT_DATABASE_URL:-${COMPOSE_PROFILES:+postgresql://nordlicht@/nordlicht?host=/var/run/postgresql}}
  NORDLICHT_SERVERS__LIEFERANTEN: http://lieferanten:8001/mcp
  NORDLICHT_SERVERS__RECHNER: http://rechner:8002/mcp
  NORDLICHT_SERVERS__BUCHUNGEN: http://buchungen:8003/mcp
  NORDLICHT_SUPPLIERS__HOTEL: http://hotel:8004
  NORDLICHT_SUPPLIERS__BUS: http://bus:8005
  NORDLICHT_SUPPLIERS__PROGRAMM: http://programm:8006

x-health: &health
  interval: 5s
  timeout: 5s
  start_period: 60s

x-service: &service
  build: .
  pull_policy: build
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  environment: *environment
  env_file: [{path: .env, required: false}]
  # The first service to start generates the secrets in the state volume.
  volumes: [state:/state, socket:/var/run/postgresql]
  depends_on:
    postgres: {condition: service_healthy, required: false}

x-worker: &worker
  <<: *service
  build:
    context: .
    args: {MODEL: "${MODEL:-local}"}
  # For an endpoint on the host, such as Ollama. On Linux the name does not exist otherwise.
  extra_hosts: ["host.docker.internal:host-gateway"]
  environment:
    <<: *environment
    NORDLICHT_MODEL: ${MODEL:-local}
    XDG_CACHE_HOME: /models
    OPENAI_BASE_URL:
    OPENAI_API_KEY:
    NORDLICHT_PROFILE:
    NORDLICHT_REPLY_SECONDS:
    NORDLICHT_REPLY_TOKENS:
    NORDLICHT_CONTEXT_TOKENS:
    NORDLICHT_OPENAI_OPTIONS:
  volumes: [state:/state, socket:/var/run/postgresql, models:/models]

services:
  orchestrator:
    <<: *worker
    # A worker that comes back under the same host name takes up its own runs at once.
    hostname: orchestrator
    command: nordlicht serve orchestrator --host 0.0.0.0 --port 8000
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/ready')"]
      start_period: 30m # the first start downloads the model

  lieferanten:
    <<: *service
    command: nordlicht serve lieferanten --host 0.0.0.0 --port 8001
    ports: ["127.0.0.1:8001:8001"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8001/health')"]

  rechner:
    <<: *service
    command: nordlicht serve rechner --host 0.0.0.0 --port 8002
    ports: ["127.0.0.1:8002:8002"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8002/health')"]

  buchungen:
    <<: *service
    command: nordlicht serve buchungen --host 0.0.0.0 --port 8003
    ports: ["127.0.0.1:8003:8003"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8003/health')"]

  hotel:
    <<: *service
    command: nordlicht serve hotel --host 0.0.0.0 --port 8004
    ports: ["127.0.0.1:8004:8004"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8004/health')"]

  bus:
    <<: *service
    command: nordlicht serve bus --host 0.0.0.0 --port 8005
    ports: ["127.0.0.1:8005:8005"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8005/health')"]

  programm:
    <<: *service
    command: nordlicht serve programm --host 0.0.0.0 --port 8006
    ports: ["127.0.0.1:8006:8006"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8006/health')"]

  worker:
    <<: *worker
    profiles: [postgres]
    hostname: worker
    # `--profile postgres` would start this service and leave all of them on SQLite.
    entrypoint:
      - sh
      - -c
      - ': "$${NORDLICHT_DATABASE_URL:?set COMPOSE_PROFILES=postgres instead of --profile}"; exec "$$@"'
      - worker
    command: nordlicht serve orchestrator --host 0.0.0.0 --port 8007
    ports: ["127.0.0.1:8007:8007"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8007/ready')"]
      start_period: 30m

  postgres:
    image: postgres:17
    profiles: [postgres]
    command: postgres -c max_connections=200
    # It needs no password because it has no network: the only way in is the socket volume.
    network_mode: none
    environment:
      POSTGRES_USER: nordlicht
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes: [postgres:/var/lib/postgresql/data, socket:/var/run/postgresql]
    healthcheck:
      <<: *health
      # The image's temporary server for the first start answers on the socket, but not here.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, nordlicht]

volumes:
  state:
  models:
  postgres:
  socket:
