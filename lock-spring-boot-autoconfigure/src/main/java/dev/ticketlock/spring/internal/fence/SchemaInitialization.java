package dev.ticketlock.spring.internal.fence;

/** When to create the fence's table. Boot's own enum for this is in a module that not every application has. */
public enum SchemaInitialization {
    /** In any database. */
    ALWAYS,
    /** Only in an in-memory database. */
    EMBEDDED,
    /** Not at all: a migration creates it. */
    NEVER
}
