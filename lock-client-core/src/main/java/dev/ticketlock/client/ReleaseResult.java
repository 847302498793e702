package dev.ticketlock.client;

/** What is known about a release. */
public enum ReleaseResult {
    /** The ticket still held its keys, and they are now free. */
    RELEASED,

    /** The server answered the only attempt that the ticket held nothing: its lease had ended. */
    NOT_HELD,

    /** No answer says whether the ticket still held its keys. They are free when the lease ends, at the latest. */
    UNCONFIRMED
}
