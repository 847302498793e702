-- TicketLock's fence for PostgreSQL, format 1. The check turns away a client that writes another format.
-- raised_at has no index on purpose: every raise would have to update it.
CREATE TABLE IF NOT EXISTS ticketlock_fence (
    lock_key       VARCHAR(128) COLLATE "C" PRIMARY KEY,
    token          BIGINT                   NOT NULL,
    raised_at      TIMESTAMP WITH TIME ZONE NOT NULL,
    format_version SMALLINT                 NOT NULL,
    CONSTRAINT ticketlock_fence_format CHECK (format_version = 1)
);
