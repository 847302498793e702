/** The benchmark's command line. It runs each job in a JVM of its own. */
@NullMarked
package dev.ticketlock.verification.bench;

import org.jspecify.annotations.NullMarked;
