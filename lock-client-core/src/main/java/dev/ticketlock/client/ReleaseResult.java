package dev.ticketlock.client;

/** What is known about a release. */
public enum ReleaseResult {
    /** The ticket still held its keys, and they are now free. */
    RELEASED,

    /** The ticket holds nothing. Its lease had ended, or the release was retried and the first attempt had worked. */
    NOT_HELD,

    /** No answer came within 5 s. The keys are free when the lease ends, at the latest. */
    UNCONFIRMED
}
