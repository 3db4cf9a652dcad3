-- Format 1 of the database. The same statements serve SQLite and PostgreSQL. Times are in milliseconds since 1970.

CREATE TABLE IF NOT EXISTS jobs (
    id TEXT PRIMARY KEY,
    installation BIGINT NOT NULL,
    task TEXT NOT NULL,
    -- Jobs with the same subject, such as one pull request, never run at once.
    subject TEXT NOT NULL,
    -- The task until it first starts, so that an equal one is not added beside it.
    waiting_as TEXT UNIQUE,
    -- The subject while it runs. Being unique, this is the lock.
    running_as TEXT UNIQUE,
    lease_until BIGINT NOT NULL DEFAULT 0,
    -- Goes up with each start, so that a worker whose lease ran out can change nothing.
    starts BIGINT NOT NULL DEFAULT 0,
    failures BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    run_at BIGINT NOT NULL,
    error TEXT NOT NULL DEFAULT ''
);

CREATE INDEX IF NOT EXISTS jobs_in_turn ON jobs (installation, created_at);

CREATE TABLE IF NOT EXISTS installations (
    id BIGINT PRIMARY KEY,
    served_at BIGINT NOT NULL DEFAULT 0,
    paused_until BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE IF NOT EXISTS examples (
    installation BIGINT NOT NULL,
    repository TEXT NOT NULL,
    examples TEXT NOT NULL,
    PRIMARY KEY (installation, repository)
);

CREATE TABLE IF NOT EXISTS format (version BIGINT PRIMARY KEY);

INSERT INTO format (version) VALUES (1) ON CONFLICT DO NOTHING;
