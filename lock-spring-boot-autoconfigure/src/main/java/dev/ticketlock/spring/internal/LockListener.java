package dev.ticketlock.spring.internal;

import java.util.List;

/** A bean that watches locks being taken. What it or its traces throw is logged, and changes no outcome. */
public interface LockListener {
    /** Called on the caller's thread before each acquisition. Retries are part of one, and re-entry makes none. */
    LockTrace waiting(LockPlan plan, List<String> keys);
}
