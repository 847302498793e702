-- TicketLock's fence for MySQL and MariaDB, format 1. The check turns away a client that writes another format.
-- The collation must be binary: keys that differ in case or accents are different locks. raised_at is in UTC.
CREATE TABLE IF NOT EXISTS ticketlock_fence (
    lock_key       VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PRIMARY KEY,
    token          BIGINT   NOT NULL,
    raised_at      DATETIME NOT NULL,
    format_version SMALLINT NOT NULL,
    CONSTRAINT ticketlock_fence_format CHECK (format_version = 1)
) ENGINE = InnoDB;
