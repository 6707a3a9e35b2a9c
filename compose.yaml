# The portal, the daemon and PostgreSQL. See docs/guide/running.md.
name: topkcrawl

x-topkcrawl: &topkcrawl
  build: .
  env_file: .env
  environment:
    TOPK_DATABASE_URL: postgresql://topk@db/topk
    PGPASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in the file .env}
  volumes:
    - data:/var/lib/topkcrawl
  depends_on:
    db:
      condition: service_healthy
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt:
    - no-new-privileges:true
    # Docker's default profile forbids the namespaces that Chromium's own sandbox is made of.
    - seccomp:unconfined

services:
  portal:
    <<: *topkcrawl
    command: [topkcrawl, serve, --host, 0.0.0.0, --no-bots]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 1m

  daemon:
    <<: *topkcrawl
    command: [topkcrawl, daemon]

  db:
    image: postgres:17
    user: postgres
    environment:
      POSTGRES_USER: topk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - db:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      # Over TCP, which stays closed while the first start creates the database.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, topk]
      interval: 5s
      start_period: 1m

volumes:
  data:
  db:
