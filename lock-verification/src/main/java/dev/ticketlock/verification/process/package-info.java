/** Child processes and the servers that run in them, for the fault suite and the benchmark. */
@NullMarked
package dev.ticketlock.verification.process;

import org.jspecify.annotations.NullMarked;
