-- TicketLock's fence for H2, format 1. The check turns away a client that writes another format.
CREATE TABLE IF NOT EXISTS ticketlock_fence (
    lock_key       VARCHAR_CASESENSITIVE(128) PRIMARY KEY,
    token          BIGINT                     NOT NULL,
    raised_at      TIMESTAMP WITH TIME ZONE   NOT NULL,
    format_version SMALLINT                   NOT NULL,
    CONSTRAINT ticketlock_fence_format CHECK (format_version = 1)
);
