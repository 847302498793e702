/** Drives a lock in the shape of a workload, times it, and checks mutual exclusion meanwhile. */
@NullMarked
package dev.ticketlock.verification.bench.load;

import org.jspecify.annotations.NullMarked;
