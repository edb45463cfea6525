# Three replicas on one PostgreSQL, behind nginx. See docs/replicas.md.
name: gatehouse

x-replica: &replica
  build: ..
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  # Gatehouse ends by itself within 30 seconds of SIGTERM.
  stop_grace_period: 35s
  depends_on:
    postgres: { condition: service_healthy }
  environment:
    DATABASE_URL: postgresql://gatehouse:${POSTGRES_PASSWORD:?Set it in deploy/.env}@postgres/gatehouse
    GATEHOUSE_SECRET: ${GATEHOUSE_SECRET:?Set it in deploy/.env}
    GATEHOUSE_URL: ${GATEHOUSE_URL:-http://localhost:8080}
    # Only this file's own containers can reach the replicas.
    GATEHOUSE_TRUSTED_PROXIES: 172.28.7.0/24
    GATEHOUSE_LOG_FORMAT: json

services:
  gatehouse-1: *replica
  gatehouse-2: *replica
  gatehouse-3: *replica

  nginx:
    image: nginx:1.28
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      gatehouse-1: { condition: service_healthy, restart: true }
      gatehouse-2: { condition: service_healthy, restart: true }
      gatehouse-3: { condition: service_healthy, restart: true }

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: gatehouse
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    # Failed statements can quote their values, so they stay out of the log.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    volumes: ["database:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gatehouse]
      interval: 2s
      retries: 30

networks:
  default:
    ipam: { config: [{ subnet: 172.28.7.0/24 }] }

volumes:
  database:
