package dev.ticketlock.standalone.config;

/** How much TicketLock's own classes log. Libraries log only what is wrong, but debug adds Raft's own account. */
public enum LogLevel {
    DEBUG,
    INFO,
    WARN,
    ERROR;

    /** Takes effect for loggers that are made afterwards. */
    public void apply() {
        System.setProperty("org.slf4j.simpleLogger.log.dev.ticketlock", name());
        if (this == DEBUG) {
            System.setProperty("org.slf4j.simpleLogger.log.org.apache.ratis", INFO.name());
        }
    }
}
