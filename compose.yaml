services:
  docmend:
    build: .
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      - "127.0.0.1:8080:8080"
    environment:
      DOCMEND_DATABASE: postgres://docmend:${POSTGRES_PASSWORD:?set a password of letters and digits}@database/docmend
      DOCMEND_APP_ID: ${DOCMEND_APP_ID:?}
      DOCMEND_PRIVATE_KEY: ${DOCMEND_PRIVATE_KEY:?}
      DOCMEND_WEBHOOK_SECRET: ${DOCMEND_WEBHOOK_SECRET:?}
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: docmend
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=docmend]
      interval: 5s

volumes:
  database:
